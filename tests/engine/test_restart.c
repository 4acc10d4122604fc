// What the host asks for happens in the order in which it asked.
#include "engine/counter.h"

#include "base/heap.h"

#include <math.h>

// Its `init` and its action are long enough to have to wait for the device.
#define FILL "() => { clear(Result); for (const i of range(3000)) execute(add); }"
#define SCHEMA(keys) COUNTER_SCHEMA("", "", keys "script() { execute(add); copy(Result, Readback); },")

static void expect_write_to_stay(orr_sim *sim) {
    assert_int_equal(orr_sim_write(sim, "Result", 0, 0, &(float){100}, sizeof(float)), ORR_OK);
    test_sim_frames(sim, 2);
    assert_value(sim, "Readback.total", 102);
}

static void a_write_comes_after_a_restart_its_init_and_actions(void **state) {
    (void)state;
    const char *const schemas[] = {SCHEMA("actions: { fill: " FILL " },"),
                                   SCHEMA("actions: { fill: " FILL " }, init: " FILL ",")};
    for (size_t i = 0; i < COUNT_OF(schemas); i++) {
        orr_sim *sim = test_sim_start(
            (const char *[]){"schema.ts", schemas[i], "add.wgsl", COUNTER_SHADER(""), NULL}, NULL);
        expect_write_to_stay(sim);
        const char *const actions[] = {"restart", "reset", "reseed", "fill"};
        for (size_t k = 0; k < COUNT_OF(actions); k++) {
            assert_int_equal(orr_sim_act(sim, actions[k]), ORR_OK);
            expect_write_to_stay(sim);
        }
        orr_sim_destroy(sim);
    }
}

static void a_readback_has_no_value_until_a_copy_arrives(void **state) {
    (void)state;
    orr_sim *sim =
        test_sim_start((const char *[]){"schema.ts", SCHEMA(""), "add.wgsl", COUNTER_SHADER(""), NULL}, NULL);
    assert_true(isnan(test_sim_get(sim, "Readback.total")));
    assert_false(orr_sim_has_value(sim, "Readback.total"));
    assert_true(orr_sim_has_value(sim, "amount"));
    test_sim_frames(sim, 1);
    assert_true(orr_sim_has_value(sim, "Readback.total"));
    orr_sim_destroy(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_comes_after_a_restart_its_init_and_actions),
        cmocka_unit_test(a_readback_has_no_value_until_a_copy_arrives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
