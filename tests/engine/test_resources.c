// Typed uniforms, history, textures, dispatch sizes, the author's render passes, and bytes in and out.
#include "engine/counter.h"

#include <stdlib.h>
#include <string.h>

static void uniforms_and_readbacks_carry_every_type(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(
        FILES(
            "schema.ts",
            "const state = { on: true, big: 4000000001, dir: [1, 2, 3], cell: [-4, 5], taps: [1, 2, 3, 4, "
            "5], wells: [{ at: [6, 7], depth: 8 }] };\n"
            "const schema = { structs: `struct Out { big: u32, dir: vec3f, sums: array<f32, 3> }`,\n"
            " resources: { P: { type: 'uniform', obj: state, types: { big: 'u32', cell: 'vec2i' } },\n"
            "  Result: { type: 'storage', format: 'Out' }, Readback: { type: 'readback', format: 'Out' } },\n"
            " shaders: [{ id: 'a', threads: 1, bindings: [{ resource: 'P' }, { resource: 'Result', access: "
            "'read_write' }] }],\n"
            " script() { P.dir = [P.dir[0], 20, 30]; execute(a); P.dir[1]++; state.wells[0].at[1]++; "
            "execute(a); copy(Result, Readback); yield;\n"
            "  console.log(Readback.dir.y, Readback.dir, Readback.sums[2], Readback.sums.length); } };",
            "a.wgsl",
            "@compute @workgroup_size(1) fn main() {\n"
            "  Result = Out(P.big, P.dir, array(P.on + f32(P.cell.x), P.taps[4], P.wells[0].at.y * "
            "P.wells[0].depth)); }"),
        NULL);
    test_sim_frames(sim, 2);
    assert_string_equal(orr_sim_readback_json(sim),
                        "{\"Readback\": {\"big\": 4000000001, \"dir\": [1, 21, 30], \"sums\": [-3, 5, 64]}}");
    assert_contains(test_sim_messages(sim), ": 21 [1, 21, 30] 64 3\n");
    assert_int_equal(orr_sim_set_text(sim, "big=1.5"), ORR_FAILED);
    assert_contains(test_sim_messages(sim), "cannot be 1.5");
    orr_sim_destroy(sim);
}

static void history_gives_fibonacci_numbers(void **state) {
    (void)state;
    static const char schema[] =
        "const schema = { resources: { F: { type: 'storage', format: 'u32', history: 2 } },\n"
        " shaders: [{ id: 'a', threads: 1, bindings: [{ resource: 'F', access: 'read_write' },\n"
        "  { resource: 'F', age: 1, varName: 'last' }, { resource: 'F', age: 2, varName: 'older' }] }] "
        "};";
    orr_sim *sim =
        test_sim_start(FILES("schema.ts", schema, "a.wgsl",
                             "@compute @workgroup_size(1) fn main() { F = max(last + older, 1u); }"),
                       NULL);
    test_sim_frames(sim, 20);
    static const uint32_t expected[] = {6765, 4181, 2584};
    for (uint32_t age = 0; age < 3; age++) {
        uint32_t number;
        test_sim_download(sim, &(orr_download_desc){.resource = "F", .age = age}, &number, sizeof number);
        assert_int_equal(number, expected[age]);
    }
    orr_sim_destroy(sim);
}

// Small ones go through a kernel, and large ones do not.
static void buffers_of_any_size_are_copied_and_cleared_whole(void **state) {
    (void)state;
    static const size_t counts[] = {1, 255, 257, 1024, 1025, (1 << 20) + 1};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        char schema[256];
        snprintf(schema, sizeof schema,
                 "const B = () => ({ type: 'storage', format: 'u32', count: %zu });\n"
                 "const schema = { resources: { A: B(), C: B() }, shaders: [], script() { copy(A, C); "
                 "clear(A); } };",
                 counts[i]);
        orr_sim *sim = test_sim_start(FILES("schema.ts", schema), NULL);
        size_t size = 4 * counts[i];
        uint32_t *sent = test_malloc(size), *got = test_malloc(size);
        for (uint32_t k = 0; k < counts[i]; k++) {
            sent[k] = ~k;
        }
        assert_int_equal(orr_sim_write(sim, "A", 0, 0, sent, size), ORR_OK);
        test_sim_frames(sim, 1);
        test_sim_download(sim, &(orr_download_desc){.resource = "C"}, got, size);
        assert_memory_equal(got, sent, size);
        test_sim_download(sim, &(orr_download_desc){.resource = "A"}, got, size);
        assert_memory_equal(got, memset(sent, 0, size), size);
        test_free(sent);
        test_free(got);
        orr_sim_destroy(sim);
    }
}

static void textures_are_written_sampled_copied_and_cleared(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(
        FILES("schema.ts",
              "const T = () => ({ type: 'texture', format: 'r32float', width: 3, height: 2 });\n"
              "const schema = { resources: { A: T(), B: T(), C: T(), Smooth: { type: 'sampler' } },\n"
              " shaders: [{ id: 'a', threads: [3, 2], bindings: [{ resource: 'A' }, { resource: 'Smooth' }, "
              "{ resource: 'B', access: 'write' }] }],\n"
              " script() { execute(a); copy(B, C); clear(B); } };",
              "a.wgsl",
              "@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
              "  textureStore(B, id.xy, textureSampleLevel(A, Smooth, (vec2f(id.xy) + vec2f(1.0, 0.5)) / "
              "vec2f(3, 2), 0.0)); }"),
        NULL);
    float texels[] = {0, 2, 4, 10, 20, 30};
    assert_int_equal(orr_sim_write(sim, "A", 0, 0, texels, sizeof texels), ORR_OK);
    test_sim_frames(sim, 1);
    static const float midpoints[] = {1, 3, 4, 15, 25, 30};
    test_sim_download(sim, &(orr_download_desc){.resource = "C"}, texels, sizeof texels);
    for (size_t i = 0; i < 6; i++) {
        assert_near(texels[i], midpoints[i], 0.05);
    }
    test_sim_download(sim, &(orr_download_desc){.resource = "B"}, texels, sizeof texels);
    assert_memory_equal(texels, (float[6]){0}, sizeof texels);
    orr_sim_destroy(sim);
}

static void sizes_from_the_script_and_from_the_gpu_run_each_group_once(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(
        FILES(
            "schema.ts",
            "const state = { size: [1, 1, 1], indirect: 0 };\n"
            "const schema = { resources: { P: { type: 'uniform', obj: state, types: { size: 'vec3u' } },\n"
            "  Size: { type: 'storage', format: 'u32', count: 3 }, Seen: { type: 'storage', format: "
            "'atomic<u32>', count: 4 },\n"
            "  Readback: { type: 'readback', format: 'u32', count: 4 } },\n"
            " shaders: [{ id: 'plan', threads: 1, bindings: [{ resource: 'P' }, { resource: 'Size', access: "
            "'read_write' }] },\n"
            "  { id: 'a', bindings: [{ resource: 'Seen', access: 'read_write' }] }],\n"
            " script() { clear(Seen); execute(plan); execute(a, { workgroupCount: state.indirect ? Size : "
            "state.size }); copy(Seen, Readback); } };",
            "plan.wgsl",
            "@compute @workgroup_size(1) fn main() { Size[0] = P.size.x; Size[1] = P.size.y; Size[2] = "
            "P.size.z; }",
            "a.wgsl",
            "@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {\n"
            "  atomicAdd(&Seen[3], 1u); for (var i = 0; i < 3; i++) { atomicMax(&Seen[i], id[i] + 1u); } }"),
        NULL);
    static const double sizes[][3] = {{5, 4, 3}, {65537, 1, 1}, {2, 70001, 1}, {0, 0, 0}};
    for (int i = 0; i < 8; i++) {
        const double *size = sizes[i / 2];
        orr_sim_set(sim, "size", size, 3);
        orr_sim_set(sim, "indirect", &(double){i % 2}, 1);
        test_sim_frames(sim, 1);
        double seen[4];
        assert_int_equal(orr_sim_get(sim, "Readback", seen, 4), 4);
        assert_memory_equal(seen, size, 3 * sizeof *size);
        assert_near(seen[3], size[0] * size[1] * size[2], 0);
    }
    orr_sim_destroy(sim);
}

static void the_author_s_passes_blend_cull_and_follow_live_settings(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(
        FILES(
            "schema.ts",
            "const half = { id: 'half', type: 'render', indices: 'Corners', blend: 'add', cull: false, "
            "bindings: [] };\n"
            "const schema = { width: 8, height: 8, resources: { Corners: { type: 'storage', format: 'u32', "
            "count: 3 } },\n"
            " shaders: [{ id: 'ground', type: 'render', bindings: [] }, half], uis: [{ type: 'checkbox', "
            "obj: half, name: 'cull' }] };",
            "ground.wgsl",
            "@fragment fn fs_main(in: FullScreen) -> @location(0) vec4f { return vec4f(0, 0, in.uv.y, 1); }",
            "half.wgsl",
            "@vertex fn vs_main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {\n"
            "  return vec4f(vec2f(vec2u(i & 1u, i >> 1u)) * 2.0 - 1.0, 0.5, 1); }\n"
            "@fragment fn fs_main() -> @location(0) vec4f { return vec4f(1, 0, 0, 0); }"),
        NULL);
    static const uint32_t clockwise[] = {0, 2, 1};
    orr_sim_write(sim, "Corners", 0, 0, clockwise, sizeof clockwise);
    unsigned char pixels[8][8][4];
    test_sim_download(sim, NULL, pixels, sizeof pixels);
    assert_int_equal(pixels[6][1][0], 255);
    assert_near(pixels[6][1][2], 255 * 6.5 / 8, 1);
    assert_int_equal(pixels[1][6][0], 0);
    orr_sim_set_text(sim, "cull=true");
    test_sim_download(sim, NULL, pixels, sizeof pixels);
    assert_int_equal(pixels[6][1][0], 0);
    orr_sim_destroy(sim);
}

static void a_press_finds_its_cell_in_a_letterboxed_grid(void **state) {
    (void)state;
    orr_sim *sim =
        test_sim_start(FILES("schema.ts", "const schema = { width: 400, height: 200, onPress(p) { "
                                          "console.log(p.cell, p.origin.x, p.origin.y); },\n"
                                          " resources: { G: { type: 'storage', format: 'f32', count: 100, "
                                          "topology: 'triangle-list', shadingModel: 'scalar-grid' } } };"),
                       NULL);
    orr_sim_press(sim, 0, 0.375, 0.25);
    test_sim_frames(sim, 1);
    assert_contains(test_sim_messages(sim), ": [2.5, 2.5] -8 8\n");
    orr_sim_destroy(sim);
}

static void a_snapshot_of_many_pieces_is_not_disturbed_by_later_steps(void **state) {
    (void)state;
    enum { COUNT = 17000001 };
    orr_sim *sim = test_sim_start(
        FILES("schema.ts",
              "const schema = { resources: { A: { type: 'storage', format: 'u32', count: 17000001 } },"
              " shaders: [], script() { clear(A); } };"),
        NULL);
    uint32_t *words = malloc(COUNT * sizeof *words);
    for (uint32_t i = 0; i < COUNT; i++) {
        words[i] = i;
    }
    orr_sim_write(sim, "A", 0, 0, words, COUNT * sizeof *words);
    orr_download *download = orr_download_begin(sim, &(orr_download_desc){.resource = "A", .snapshot = true});
    test_sim_frames(sim, 1);
    size_t got = 0;
    for (size_t size = 1; size; got += size) {
        const void *piece;
        orr_status status;
        AWAIT(status, orr_download_next(download, &piece, &size));
        assert_true(status == ORR_OK && (!size || !memcmp(piece, (char *)words + got, size)));
    }
    assert_int_equal(got, COUNT * sizeof *words);
    orr_download_end(download);
    free(words);
    orr_sim_destroy(sim);
}

// Only the second triple of indices makes a triangle, and it covers the canvas.
static void indirect_counts_choose_among_indices(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(
        FILES("schema.ts",
              "const words = (count) => ({ type: 'storage', format: 'u32', count });\n"
              "const schema = { width: 4, height: 4, resources: { Corners: words(6), Counts: words(5) },\n"
              "  shaders: [{ id: 'cover', type: 'render', indices: 'Corners', indirect: 'Counts' }] };",
              "cover.wgsl",
              "@vertex fn vs_main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {\n"
              "    return vec4f(select(-1.0, 3.0, i == 11u), select(-1.0, 3.0, i == 12u), 0.5, 1.0); }\n"
              "@fragment fn fs_main() -> @location(0) vec4f { return vec4f(0, 1, 0, 1); }"),
        NULL);
    const uint32_t corners[] = {0, 0, 0, 10, 11, 12}, counts[] = {3, 1, 3, 0, 0};
    assert_int_equal(orr_sim_write(sim, "Corners", 0, 0, corners, sizeof corners), ORR_OK);
    assert_int_equal(orr_sim_write(sim, "Counts", 0, 0, counts, sizeof counts), ORR_OK);
    uint8_t pixels[4 * 4][4];
    test_sim_download(sim, NULL, pixels, sizeof pixels);
    assert_memory_equal(pixels[5], "\0\xff\0\xff", 4);
    orr_sim_destroy(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniforms_and_readbacks_carry_every_type),
        cmocka_unit_test(history_gives_fibonacci_numbers),
        cmocka_unit_test(buffers_of_any_size_are_copied_and_cleared_whole),
        cmocka_unit_test(textures_are_written_sampled_copied_and_cleared),
        cmocka_unit_test(sizes_from_the_script_and_from_the_gpu_run_each_group_once),
        cmocka_unit_test(the_author_s_passes_blend_cull_and_follow_live_settings),
        cmocka_unit_test(a_press_finds_its_cell_in_a_letterboxed_grid),
        cmocka_unit_test(a_snapshot_of_many_pieces_is_not_disturbed_by_later_steps),
        cmocka_unit_test(indirect_counts_choose_among_indices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
