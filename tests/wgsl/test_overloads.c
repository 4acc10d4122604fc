#include "shader.h"

#include <string.h>

static const char *translate(Shader *shader, const char *declarations, const char *body) {
    return shader_translate(shader, shader_with_main(shader, declarations, body));
}

static void literals_choose_as_a_let_would(void **state) {
    assert_string_equal(translate(*state, "",
                                  "let a: i32 = wrap(-1, 768); let b: f32 = wrap(3, 2.5);"
                                  "let c: i32 = workgroup_sum(1); let d: u32 = hash(5);"
                                  "let e: vec2f = wrap(vec2(1, 2), 0.5);"),
                        "");
}

static void only_the_chosen_function_is_kept(void **state) {
    Shader *shader = *state;
    assert_string_equal(translate(shader, "", "out[0] = workgroup_sum(out[1]);"), "");
    assert_contains(shader->program->code, "orrery_words");
    assert_null(strstr(shader->program->code, "orrery_vectors"));
}

static void a_call_that_none_takes_lists_them(void **state) {
    const char *report = translate(*state, "", "out[0] = wrap(lane, 4.0);");
    assert_contains(report, "`wrap` does not take (u32, f32)");
    assert_contains(report, "`wrap(value: i32, period: i32)`");
}

static void the_authors_function_leaves_the_librarys_alone(void **state) {
    assert_string_equal(translate(*state, "fn hash(x: f32) -> i32 { return i32(x); }",
                                  "out[0] = hash(noise(vec2f(0.5)) + random());"),
                        "");
}

static void authors_cannot_overload(void **state) {
    assert_contains(translate(*state, "fn f(x: f32) {} fn f(x: u32) {}", ""), "already declared");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHADER_TEST(literals_choose_as_a_let_would),
        SHADER_TEST(only_the_chosen_function_is_kept),
        SHADER_TEST(a_call_that_none_takes_lists_them),
        SHADER_TEST(the_authors_function_leaves_the_librarys_alone),
        SHADER_TEST(authors_cannot_overload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
