#include "support/check.h"

#include "wgsl/type.h"

#include <math.h>
#include <string.h>

// The layouts are those worked through in the WGSL specification's section on memory layout.
static void structs_are_laid_out_as_specified(void **state) {
    (void)state;
    static const char text[] = "struct B { a: vec2<f32>, b: vec3<f32>, c: f32, d: f32, e: A, f: vec3f, g: "
                               "array<A, 1 + 2>, h: i32 }\n"
                               "struct A { u: f32, v: f32, w: vec2<f32>, x: f32 }\n"
                               "struct C { @size(20) a: f32, @align(32) b: atomic<u32>, m: mat3x3f }";
    Heap heap = {0};
    Arena arena = {.heap = &heap};
    Diags diags = {.arena = &arena};
    WgslTypes *types =
        wgsl_types_parse(&arena, source_create(&arena, "s", text, strlen(text), &diags), &diags);
    const WgslType *b = wgsl_types_find(types, "B", (Span){0}, &diags);
    const uint64_t offsets[] = {0, 16, 28, 32, 40, 64, 80, 152};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        assert_int_equal(b->members[i].offset, offsets[i]);
    }
    assert_int_equal(b->size, 160);
    assert_string_equal(b->members[6].type->name, "array<A, 3>");
    const WgslType *c = wgsl_types_find(types, "array<C>", (Span){0}, &diags);
    assert_int_equal(c->element->members[1].offset, 32);
    assert_int_equal(c->stride, 96);

    const WgslType *f32 = wgsl_types_find(types, "f32", (Span){0}, &diags);
    WgslMember members[] = {{.name = "a", .type = f32},
                            {.name = "b", .type = wgsl_types_array(types, f32, 3)},
                            {.name = "c", .type = f32}};
    const WgslType *uniform = wgsl_types_struct(types, "U", members, 3, true);
    assert_int_equal(uniform->members[1].offset, 16);
    assert_int_equal(uniform->members[1].type->stride, 16);
    assert_int_equal(uniform->members[2].offset, 64);

    assert_null(wgsl_types_find(types, "vec3<flaot>", (Span){0}, &diags));
    assert_null(wgsl_types_find(types, "array<f32, 0>", (Span){0}, &diags));
    assert_false(wgsl_is_identifier("target"));
    assert_true(wgsl_is_identifier("θ"));
    heap_release(&heap);
}

static void scalars_survive_memory(void **state) {
    (void)state;
    const WgslType half = {.kind = WGSL_F16, .size = 2};
    const WgslType u32 = {.kind = WGSL_U32, .size = 4};
    for (uint16_t bits = 0; bits <= 0x7c00; bits++) {
        uint16_t stored = 0;
        assert_true(wgsl_store(&half, &stored, wgsl_load(&half, &bits)));
        assert_int_equal(stored, bits);
    }
    assert_near(wgsl_load(&half, &(uint16_t){0xc100}), -2.5, 0);
    uint32_t word = 0;
    assert_true(wgsl_store(&u32, &word, 4294967295.0));
    assert_false(wgsl_store(&u32, &word, -1) || wgsl_store(&u32, &word, 0.5) || wgsl_store(&u32, &word, NAN));
    assert_int_equal(word, UINT32_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(structs_are_laid_out_as_specified),
                                       cmocka_unit_test(scalars_survive_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
