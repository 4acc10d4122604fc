// Translates shaders against a small schema, for the tests of this folder.
#pragma once

#include "support/check.h"

#include "wgsl/wgsl.h"

enum { OUT_WORDS = 512 };

// Binds, in group 0: the uniform `params` {one: i32, half: f32, table: array<f32, 3>, last: u32}, then `out`
// (array<i32>), `input` (array<f32>, read-only), `bodies` (array<Body>) and `Spheres` (four of them, as f32).
// The schema's constants are N = 100 and G = 9.5.
typedef struct Shader {
    Heap heap;
    Arena arena;
    Diags diags;
    WgslBinding bindings[5];
    WgslInterface interface;
    WgslOptions options;
    const char *const *files; // name, text, ..., NULL
    const WgslProgram *program;
} Shader;

int shader_set_up(void **state);
int shader_tear_down(void **state);
#define SHADER_TEST(function) cmocka_unit_test_setup_teardown(function, shader_set_up, shader_tear_down)

const Source *shader_source(Shader *shader, const char *text);
// Returns all the diagnostics, and sets `program`.
const char *shader_translate(Shader *shader, const char *text);
// `body` inside a `main` whose parameters are `id` and `lane`, on line 2 if `declarations` is one line.
const char *shader_with_main(Shader *shader, const char *declarations, const char *body);
// The text of programs/NAME.wgsl.
char *shader_read(Shader *shader, const char *name);
