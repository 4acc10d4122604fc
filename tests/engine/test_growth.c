// Running on takes no more memory, and ten times the text takes about ten times as much.
#include "engine/counter.h"

#include "base/text.h"

static void reading_results_takes_no_memory(void **state) {
    (void)state;
    static const char schema[] =
        COUNTER_SCHEMA("const seen = {};", "Lone: { type: 'readback', format: 'f32' }",
                       "script() { for (const i of range(200)) seen[i] = Lone[0] + Readback.total; },");
    orr_sim *sim = test_sim_start(FILES("schema.ts", schema, "add.wgsl", COUNTER_SHADER("")), NULL);
    test_sim_frames(sim, 10);
    size_t early = orr_sim_stats(sim).host_bytes;
    test_sim_frames(sim, 100);
    assert_uint_in_range(orr_sim_stats(sim).host_bytes, 0, early + (256 << 10));
    orr_sim_destroy(sim);
}

static size_t bytes_to_load(const char *declaration, const char *statement, int count) {
    Heap heap = {0};
    Arena arena = {.heap = &heap};
    Text declarations = {.arena = &arena};
    Text statements = {.arena = &arena};
    for (int i = 0; i < count; i++) {
        text_addf(&declarations, declaration, i);
        text_addf(&statements, statement, i);
    }
    const char *schema = arena_format(&arena, COUNTER_SCHEMA("%s", "", ""), text_string(&declarations));
    const char *shader = arena_format(&arena, COUNTER_SHADER("%s"), text_string(&statements));
    orr_sim *sim = test_sim_load(FILES("schema.ts", schema, "add.wgsl", shader), NULL);
    assert_string_equal(test_sim_messages(sim), "");
    size_t bytes = orr_sim_stats(sim).host_bytes;
    orr_sim_destroy(sim);
    heap_release(&heap);
    return bytes;
}

static void memory_grows_as_the_text_does(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"const C%d = 1.5;", "Result.total += C%d;"},
        {"function f%d(a) { return () => a < a < a < a; }",
         "for (var i = 0; i < 4; i++) { Result.step %%= 1%d; }"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_uint_in_range(bytes_to_load(pairs[i][0], pairs[i][1], 3000), 0,
                             15 * bytes_to_load(pairs[i][0], pairs[i][1], 300));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_results_takes_no_memory),
        cmocka_unit_test(memory_grows_as_the_text_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
