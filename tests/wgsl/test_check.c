#include "wgsl/shader.h"

#include <string.h>

// Declarations, the body of `main`, and part of the report; "" for none at all.
typedef struct Case {
    const char *declarations, *body, *report;
} Case;

static void check_cases(Shader *shader, const Case *cases, size_t count) {
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const char *report =
            shader_translate(shader, shader_with_main(shader, cases[i].declarations, cases[i].body));
        if (*cases[i].report ? !strstr(report, cases[i].report) : *report != 0) {
            print_error("%s %s\nwanted: %s\ngot: %s\n", cases[i].declarations, cases[i].body, cases[i].report,
                        report);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static void mistakes_are_placed_and_mended(void **state) {
    static const Case cases[] = {
        {"", "let a = 1\nlet b = 2;", "a.wgsl:2:10: error: expected `;`"},
        {"", "let _ = 1;", "write `_ = value;`"},
        {"struct S { a: f32; }", "", "commas, not semicolons"},
        {"", "let target = 1;", "2:5: error: `target` is a reserved word"},
        {"", "let a = lane > 1 ? 1 : 2;", "select(c, b, a)"},
        {"", "float x = 1.0;", "a declaration looks like"},
        {"", "let a = 1 \xe2\x88\x92 2;", "typographic"},
        {"", "let a = 4294967296u;", "too large"},
        {"", "/* open", "never closed"},
        {"", "let speed = 1.0; let b = sped;", "did you mean `speed`?"},
        {"", "let a = parms.one;", "did you mean `params`?"},
        {"", "let a = randon();", "did you mean `random`?"},
        {"", "let a = lerp(1.0, 2.0, 0.5);", "did you mean `mix`?"},
        {"", "let a = params.hlaf;", "2:16: error: `ParamsStruct` has no field `hlaf`"},
        {"", "let a = id.w;", "no component `w`"},
        {"", "let a = lane + params.one;", "put `u32(...)` round the right side"},
        {"", "let a = lane * 0.5;", "put `f32(...)` round the left side"},
        {"", "out[0] = lane;", "convert it with `i32(...)`"},
        {"", "out[params.half] = 1;", "an index must be"},
        {"", "let a = max(vec3f(1), 0.0);", "convert it with `vec3<f32>(...)`"},
        {"", "let a = sqrt(lane);", "needs `f32`, but this is `u32`"},
        {"", "let a = sign(lane);", "2:14: error: `sign` needs a signed number"},
        {"", "let a = select(lane > 1, 1.0, 2.0);", "`select(if_false, if_true, condition)`"},
        {"", "let a = cross(vec2f(), vec2f());", "a.x * b.y"},
        {"", "let a = arrayLength(out);", "write `arrayLength(&buffer)`"},
        {"", "let a = vec3f(1, 2);", "takes 3 components, not 2"},
        {"", "let a = clamp(1, 2);", "takes 3 arguments, not 2"},
        {"fn f(a: f32) {}", "f();", "call it as `f(a: f32)`"},
        {"", "let a = 1; a = 2;", "declare it with `var`"},
        {"", "var v = vec3f(); v.xx = vec2f();", "to a component twice"},
        {"", "input[0] = 1;", "`input` is read-only here"},
        {"", "params.one = 1;", "is a uniform"},
        {"", "atomicAdd(&out[0], 1);", "needs a pointer to an atomic"},
        {"", "if lane {}", "needs `bool`"},
        {"", "let a = 1; let a = 2;", "already declared"},
        {"", "let step = 1.0; let b = step(1.0, 2.0);", "hides WGSL's `step`"},
        {"fn f() { g(); } fn g() { f(); }", "", "no recursion"},
        {"const_assert N < 3;", "", "is false"},
        {"fn f(a: i32) -> i32 { if a > 0 { return 1; } }", "_ = f(1);", "without returning a value"},
        {"fn f(a: i32) -> i32 { loop { switch a { case 1: { break; } default: { return 1; } } } }",
         "_ = f(1);", ""},
        {"", "break;", "not inside a loop"},
        {"", "print(\"{} {}\", 1);", "has 2 `{}` but is given 1"},
        {"", "print(bodies[0]);", "only numbers"},
        {"", "let a = max((1 << 62) * 4, 1);", "2:13: error: this is too large for an integer"},
        {"", "let a = u32(-1) + 0u;", "this is -1, which `u32` cannot hold"},
        {"", "let a = params.half * 1e39;", "which `f32` cannot hold"},
        {"", "let a = params.half * 1e-60;", "warning: this is 1e-60, which is too small for `f32`"},
        {"", "let a = lane / 0;", "this divides by zero"},
        {"", "let a = false && 1 / 0 == 0;", ""},
        {"", "let a = lane << 32;", "shifts by as many bits"},
        {"", "let a = sqrt(-1.0);", "has no finite value"},
        {"", "var a: i64;", "Orrery has no `i64`"},
        {"", "let a = u64(lane);", "Orrery has no `u64`"},
        {"", "let a = 1lu;", "malformed"},
        {"", "sin(params.half);", "the result of `sin` is not used"},
        {"fn f() {}", "let a = f();", "`f` gives no value"},
        {"", "let a = input;", "`let p = &input;`"},
        {"", "switch lane { case 1, 1: {} default: {} }", "already has this case"},
        {"", "let a = dpdx(params.half);", "works only in a fragment shader"},
        {"override drag: f32;", "", "add `const drag = ...;` to the schema"},
        {"", "if lane > 0 { workgroupBarrier(); }",
         "error: `workgroupBarrier` might be reached by only some"},
        {"", "if out[0] > 0 { workgroupBarrier(); }", "warning: `workgroupBarrier` might be reached"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
    assert_contains(shader_translate(*state, "fn mian() {}"), "no entry point `main`");
}

#define AT(number) "@group(0) @binding(" #number ") "
#define PARAMS(fields) "struct P { " fields " } " AT(0) "var<uniform> p: P;"
#define STORAGE(number, rest) AT(number) "var<storage, read_write> " rest ";"

static void declarations_are_never_misread(void **state) {
    static const Case cases[] = {
        {PARAMS("one: i32, half: f32"), "_ = p.one;", ""},
        {PARAMS("half: f32, one: i32"), "_ = p.half;", "error: field `half` would read the schema's `one`"},
        {PARAMS("one: f32"), "_ = p.one;", "error: field `one` is `f32` here but `i32` in the schema"},
        {PARAMS("one: i32, table: array<f32, 2>"), "_ = p.table[0];", "orrery skeleton --write"},
        {PARAMS("one: i32, last: u32"), "_ = p.last;", "error: field `last` would read the schema's `half`"},
        {PARAMS("one: i32, last: u32"), "_ = p.one;", "warning: field `last` would read"},
        {PARAMS("One: i32, _half_: f32"), "_ = p.One;", ""},
        {PARAMS("one: i32, h: f32"), "_ = p.h;", "error: field `h` would read the schema's `half`"},
        {PARAMS("one: i32, h: f32, table: array<f32, 3>, last: u32"), "_ = p.h;",
         "warning: field `h` reads the schema's `half`"},
        {PARAMS("one: i32, h: u32, table: array<f32, 3>, last: u32"), "_ = p.h;",
         "error: field `h` would read"},
        {PARAMS("one: i32, half: f32, gap: vec2f, table: array<f32, 3>, last: u32, more: f32"), "_ = p.one;",
         ""},
        {"struct B { position: vec4f, hits: u32 } " STORAGE(3, "b: array<B>"), "b[0].hits = 1;",
         "warning: field `position` is `vec4<f32>`"},
        {"struct B { at: vec3f, m: f32, n: u32 } " STORAGE(3, "b: array<B>"), "b[0].n = 1;",
         "warning: field `at` reads"},
        {"struct B { position: vec3f, charge: f32, mass: f32 } " STORAGE(3, "b: array<B>"), "b[0] = B();",
         "error: field `charge` would read"},
        {PARAMS("one: i32, @align(8) half: f32"), "_ = p.one;", "at byte 8 here but 4"},
        {PARAMS("one: i32, half: f32, table: array<f32, 3>, last: u32, more: f32"), "_ = p.more;",
         "error: the schema's `ParamsStruct` has no field `more`"},
        {STORAGE(1, "o: array<atomic<i32>, 8>"), "atomicAdd(&o[0], 1);", ""},
        {STORAGE(1, "o: array<f32>"), "o[0] = 1;", "which `array<f32>` would misread"},
        {STORAGE(4, "s: array<f64>"), "s[0] = 1;", "which `array<f64>` would misread"},
        {STORAGE(1, "o: array<i32, 513>"), "o[0] = 1;", "needs 2052 bytes"},
        {STORAGE(1, "o: array<sampler>"), "_ = &o;", "an array cannot hold `sampler`"},
        {STORAGE(1, "o: i32"), "o = 1;", ""},
        {STORAGE(4, "s: array<vec4f>"), "write_s(0, vec3f(), 1, vec4f());", ""},
        {"struct S { at: vec3f, r: f32, color: vec4f } " STORAGE(4, "s: array<S>"), "s[0].r = 1;", ""},
        {"struct Body { position: vec3f, mass: f32 }", "bodies[0].mass = 1;",
         "lacks the schema's field `hits`"},
        {"struct B { position: vec3f, mass: f32, hits: atomic<u32> } " STORAGE(3, "b: array<B>"),
         "b[0].mass = 1;", ""},
        {STORAGE(4, "input: array<f32>"), "_ = input[0];", "here it would be `Spheres`"},
        {STORAGE(9, "extra: array<f32>"), "extra[0] = 1;", "error: the schema binds nothing for `extra`"},
        {STORAGE(9, "extra: array<f32>"), "", "warning: the schema binds nothing"},
        {STORAGE(2, "input: array<f32>"), "input[0] = 1;", "warning: the shader writes to `input`"},
        {STORAGE(0, "p: array<f32>"), "p[0] = 1;", "which is a uniform"},
        {STORAGE(2, "v: array<vec3f>"), "_ = v[0];", "which `array<vec3<f32>>` would misread"},
    };
    ((Shader *)*state)->bindings[2].size = sizeof(float[5][3]);
    check_cases(*state, cases, COUNT_OF(cases));
}

static void only_what_is_reached_is_bound(void **state) {
    Shader *shader = *state;
    const char *declarations = AT(3) "var<storage> b: array<Body>; fn unused() { Spheres[0] = 1; print(1); } "
                                     "fn set_to(p: ptr<storage, i32, read_write>) { *p = 1; }";
    assert_string_equal(
        shader_translate(shader, shader_with_main(shader, declarations,
                                                  "let p = &out[u32(b[0].mass * orrery.dt)]; set_to(p);")),
        "");
    const WgslProgram *program = shader->program;
    static const bool expected[][3] = {{0}, {true, false, true}, {0}, {true, true, false}, {0}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const WgslUse *use = &program->uses[i];
        assert_memory_equal(((bool[]){use->used, use->read, use->written}), expected[i], sizeof expected[i]);
    }
    assert_contains(program->code, "var<storage, read_write> b:");
    assert_null(strstr(program->code, "Spheres"));
    assert_false(program->uses_log);
    assert_int_equal(program->builtins_read, 1U << offsetof(WgslBuiltins, dt) / 4);
    assert_int_equal(program->builtins_binding, 5);
}

static void files_are_included_once_and_common_on_demand(void **state) {
    Shader *shader = *state;
    shader->files = (const char *[]){
        "b.wgsl",
        "#include \"c.wgsl\"\nfn b() -> i32 { return C; }",
        "c.wgsl",
        "const C = 3;",
        "ring.wgsl",
        "#include \"a.wgsl\"",
        "common.wgsl",
        "const K = 2; fn twice(x: i32) -> i32 { return K * x * params.one; } fn other() { elsewhere(); }",
        NULL};
    static const Case cases[] = {
        {"#include \"b.wgsl\"\n#include \"c.wgsl\"\n", "out[0] = b() + C;", ""},
        {"const K = 0.5;", "out[0] = twice(1);", ""},
        {"", "other();", "common.wgsl:1:82: error: `elsewhere` is not declared"},
        {"#include \"ring.wgsl\"\n", "", "ring.wgsl:1:10: error: `a.wgsl` includes itself"},
        {"#include \"none.wgsl\"\n", "", "no file `none.wgsl`"},
    };
    check_cases(shader, cases, COUNT_OF(cases));
}

static void what_browsers_refuse_is_a_warning_or_an_error(void **state) {
    Shader *shader = *state;
    const char *mixed = shader_with_main(shader, "", "let a = lane ^ lane * 3;");
    assert_contains(shader_translate(shader, mixed), "2:16: warning: `^` and `*` are mixed");
    assert_contains(shader->program->code, "(lane ^ (lane * 3u))");
    shader->options.for_browser = true;
    assert_contains(shader_translate(shader, mixed), "2:16: error: `^` and `*` are mixed");
    shader->interface.is_render = shader->interface.is_full_screen = true;
    assert_contains(shader_translate(shader, "@vertex fn vs_main() -> FullScreen { var o: FullScreen; "
                                             "o.position = vec4f(0); return o; } fn fs_main() {}"),
                    "whose w is 0");
    assert_contains(
        shader_translate(shader,
                         "fn vs_main() -> FullScreen { print(1); return FullScreen(); } fn fs_main() {}"),
        "cannot `print`");
    assert_contains(shader_translate(shader, "fn vs_main(@location(0) at: vec4f) -> FullScreen { return "
                                             "FullScreen(at, at.xy); } fn fs_main() {}"),
                    "1:25: error: Orrery has no vertex buffers");
}

static void memory_that_is_filled_first_is_not_zeroed(void **state) {
    Shader *shader = *state;
    static const char *const bodies[] = {
        "tile[lane] = 1; workgroupBarrier(); out[0] = tile[0];",
        "tile[lane] = 1; out[0] = tile[0]; workgroupBarrier();", "tile[id.x] = 1; workgroupBarrier();",
        "tile[lane] += 1; workgroupBarrier();", "peek(); tile[lane] = 1; workgroupBarrier();"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        shader_translate(
            shader,
            shader_with_main(
                shader,
                "var<workgroup> tile: array<i32, 4>; fn peek() { out[0] = tile[0]; } @workgroup_size(4)",
                bodies[i]));
        assert_int_equal(strstr(shader->program->code, "] = 0i") != NULL, i > 0);
    }
}

static void refreshing_keeps_the_authors_work(void **state) {
    Shader *shader = *state;
    shader->interface.binding_count = 3;
    const char *before = "// mine\nstruct ParamsStruct {\n    half: f32, // of one\n}\n" AT(
        0) "var<uniform> p: ParamsStruct;\n" AT(7) "var<storage> gone: f32;\n" STORAGE(2, "out: "
                                                                                          "array<atomic<i32>"
                                                                                          ">") " // "
                                                                                               "counts\nfn "
                                                                                               "main() { "
                                                                                               "atomicAdd(&"
                                                                                               "out[0], "
                                                                                               "p.one); }\n";
    const char *after =
        "// mine\nstruct ParamsStruct {\n    one: i32,\n    half: f32, // of one\n    table: array<f32, "
        "3>,\n    last: u32,\n};\n" AT(0) "var<uniform> p: ParamsStruct;\n" STORAGE(
            1, "out: array<atomic<i32>>") " // counts\n" AT(2) "var<storage, read> input: array<f32>;\nfn "
                                                               "main() { atomicAdd(&out[0], p.one); }\n";
    for (int round = 0; round < 2; round++) {
        Text text = {.arena = &shader->arena};
        assert_true(wgsl_refresh_declarations(shader_source(shader, round ? after : before),
                                              &shader->interface, &text, &shader->diags));
        assert_string_equal(text_string(&text), after);
    }
    assert_string_equal(shader_translate(shader, after), "");
}

static void refreshing_keeps_comments_and_atomics_with_their_fields(void **state) {
    Shader *shader = *state;
    const char *before = "struct Body { // of the swarm\n"
                         "    // How many.\n    // So far.\n    hits: atomic<u32>, /* a /* b */ */ // c\n"
                         "    position: vec3f /* m */,\n    // The end.\n}\nfn main() {}";
    Text text = {.arena = &shader->arena};
    assert_true(
        wgsl_refresh_declarations(shader_source(shader, before), &shader->interface, &text, &shader->diags));
    assert_string_equal(text_string(&text),
                        "struct Body { // of the swarm\n    position: vec3<f32>, /* m */\n    mass: f32,\n"
                        "    // How many.\n    // So far.\n    hits: atomic<u32>, /* a /* b */ */ // c\n"
                        "    // The end.\n};\nfn main() {}");
}

static void depth_is_bounded(void **state) {
    Shader *shader = *state;
    static const char *const repeated[][3] = {{"_ = ", "(", "nested more than"},
                                              {"", "{", "nested more than"},
                                              {"_ = 1", " + 1", "chained more than"},
                                              {"_ = ", "!", "nested more than"},
                                              {"if true {}", " else if true {}", "chained more than"},
                                              {"_ = id", ".xy", "chained more than"}};
    for (size_t i = 0; i < COUNT_OF(repeated); i++) {
        Text body = {.arena = &shader->arena};
        for (int count = 0; count < 20000; count++) {
            text_add(&body, repeated[i][count > 0]);
        }
        assert_contains(shader_translate(shader, shader_with_main(shader, "", text_string(&body))),
                        repeated[i][2]);
    }
    Text chain = {.arena = &shader->arena};
    for (int i = 0; i < 20000; i++) {
        text_addf(&chain, "const c%d = c%d;", i, i + 1);
    }
    text_add(&chain, "const c20000 = 1;");
    assert_string_equal(
        shader_translate(shader, shader_with_main(shader, text_string(&chain), "out[0] = c0;")), "");
}

// Whatever a slip of the editor does to a program, it is translated or reported.
static void damaged_programs_are_translated_or_reported(void **state) {
    Shader *shader = *state;
    static const char *const names[] = {"language",  "pointers",      "supplied",       "folded",
                                        "unroll",    "short_circuit", "workgroup_zero", "remainder",
                                        "constants", "statements"};
    uint64_t seed = 1;
    for (size_t round = 0; round < 1500; round++) {
        void *fresh = NULL;
        shader_set_up(&fresh);
        Shader *own = fresh;
        char *text = shader_read(own, names[round % COUNT_OF(names)]);
        size_t length = strlen(text);
        size_t from = random_below(&seed, length);
        size_t to = random_below(&seed, length);
        const char *letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
        from += strcspn(text + from, " (") + 1;
        to += strcspn(text + to, " (<[") + 1;
        if (from < length && to < length) {
            own->options.sizing = (WgslSizing)(round % WGSL_SIZING_COUNT);
            const char *report =
                shader_translate(own, arena_format(&shader->arena, "%.*s%.*s%s", (int)to, text,
                                                   (int)strspn(text + from, letters), text + from,
                                                   text + to + strspn(text + to, letters)));
            assert_true(own->program || strstr(report, "error"));
        }
        shader_tear_down(&fresh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHADER_TEST(mistakes_are_placed_and_mended),
        SHADER_TEST(declarations_are_never_misread),
        SHADER_TEST(only_what_is_reached_is_bound),
        SHADER_TEST(files_are_included_once_and_common_on_demand),
        SHADER_TEST(what_browsers_refuse_is_a_warning_or_an_error),
        SHADER_TEST(memory_that_is_filled_first_is_not_zeroed),
        SHADER_TEST(refreshing_keeps_the_authors_work),
        SHADER_TEST(refreshing_keeps_comments_and_atomics_with_their_fields),
        SHADER_TEST(depth_is_bounded),
        SHADER_TEST(damaged_programs_are_translated_or_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
