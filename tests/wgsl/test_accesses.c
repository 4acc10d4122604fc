// Which elements a kernel is found to read and write.
#include "wgsl/shader.h"

enum { OUT = 1, INPUT = 2, BODIES = 3 };

// As in "r 1,0,0 -1..1; w? unknown": what is done, `?` if only sometimes, and each axis of the index.
static const char *accesses_of(Shader *shader, size_t binding, const char *declarations, const char *body) {
    assert_string_equal(shader_translate(shader, shader_with_main(shader, declarations, body)), "");
    const WgslUse *use = &shader->program->uses[binding];
    Text text = {.arena = &shader->arena};
    for (size_t i = 0; i < use->accesses.count; i++) {
        const WgslAccess *access = &use->accesses.items[i];
        text_addf(&text, "%s%s%s%s%s", i ? "; " : "", access->reads ? "r" : "", access->writes ? "w" : "",
                  access->is_conditional ? "?" : "", access->axes ? "" : " unknown");
        for (const WgslIndex *index = access->index; index < access->index + access->axes; index++) {
            text_addf(&text, " %d,%d,%d %d..%d", (int)index->per_id[0], (int)index->per_id[1],
                      (int)index->per_id[2], (int)index->low, (int)index->high);
        }
    }
    return text_string(&text);
}

static void an_index_is_the_invocations_own_or_a_step_from_it(void **state) {
    static const struct {
        size_t binding;
        const char *declarations, *body, *accesses;
    } cases[] = {
        {OUT, "", "out[id.x] = 1;", "w 1,0,0 0..0"},
        {OUT, "", "let i = id.x + N * id.y; out[i] += out[i - 1u];", "r 1,100,0 -1..-1; rw 1,100,0 0..0"},
        {OUT, "", "_ = arrayLength(&out);", ""},
        {OUT, "", "if id.x > 9 { return; } out[2 * id.z + 1] = 1;", "w? 0,0,2 1..1"},
        {OUT, "", "out[lane] = out[id.x % 4] + out[id.x * id.y];", "r unknown; r unknown; w unknown"},
        {OUT, "", "var i = id.x; i++; out[i] = 1;", "w unknown"},
        {OUT, "fn put(p: ptr<storage, i32, read_write>) { *p = 1; }", "put(&out[id.x + 2]);", "w 1,0,0 2..2"},
        {INPUT, "fn at(c: vec2i) -> f32 { return input[c.x + 8 * c.y]; }",
         "let c = vec2i(id.xy); _ = at(c + vec2i(0, 1)) + at(c.yx - 1);", "r 1,8,0 8..8; r 8,1,0 -9..-9"},
        {INPUT, "fn next(i: u32) -> u32 { return i + 1; }", "_ = input[next(next(id.x))];", "r 1,0,0 2..2"},
        {INPUT, "fn next(i: u32) -> u32 { if i == 9 { return 0; } return i + 1; }", "_ = input[next(id.x)];",
         "r unknown"},
        {INPUT, "", "for (var d = -2; d <= 2; d++) { _ = input[i32(id.x) - 3 * d]; }", "r 1,0,0 -6..6"},
        {BODIES, "", "bodies[id.x].position[lane] = bodies[0].mass;", "r 0,0,0 0..0; w 1,0,0 0..0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(accesses_of(*state, cases[i].binding, cases[i].declarations, cases[i].body),
                            cases[i].accesses);
    }
}

static void calls_too_deep_to_follow_might_touch_anything(void **state) {
    Shader *shader = *state;
    Text chain = {.arena = &shader->arena};
    for (int i = 0; i < 100; i++) {
        text_addf(&chain, "fn f%d(i: u32) { f%d(i); }", i, i + 1);
    }
    text_add(&chain, "fn f100(i: u32) { out[i] = 1; }");
    assert_string_equal(accesses_of(shader, OUT, text_string(&chain), "f0(id.x);"), "rw? unknown");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHADER_TEST(an_index_is_the_invocations_own_or_a_step_from_it),
        SHADER_TEST(calls_too_deep_to_follow_might_touch_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
