#include "support/check.h"
#include "support/device.h"
#include "support/simulation.h"

// The shapes drawn after the render shaders need the depth and the samples of the passes that timing splits.
static const char schema[] =
    "const schema = { width: 32, height: 32, camera: { distance: 4, pitch: 0 },\n"
    "  resources: { Ball: { type: 'mesh', shape: 'sphere' }, Balls: { type: 'storage', format: 'f32', count: "
    "8, meshRef: 'Ball' } },\n"
    "  shaders: [{ id: 'place', threads: 1, bindings: [{ resource: 'Balls', access: 'read_write' }] },\n"
    "    { id: 'wash', type: 'render' }, { id: 'shard', type: 'render', vertexCount: 3, blend: 'alpha' }] };";
static const char place[] =
    "@compute @workgroup_size(1) fn main() { write_Balls(0u, vec3f(), 1.0, vec4f(1, 0, 0, 1)); }";
static const char wash[] =
    "@fragment fn fs_main(at: FullScreen) -> @location(0) vec4f { return vec4f(at.uv, 1, 1); }";
static const char shard[] =
    "@vertex fn vs_main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {\n"
    "    return vec4f(f32(i & 1u) - 0.1, f32(i >> 1u) * 0.7, 0.1, 1); }\n"
    "@fragment fn fs_main() -> @location(0) vec4f { return vec4f(0, 1, 0, 0.5); }";

static const char *const files[] = {"schema.ts", schema,       "place.wgsl", place, "wash.wgsl",
                                    wash,        "shard.wgsl", shard,        NULL};

static void timing_changes_no_pixel(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(files, NULL);
    uint8_t plain[32 * 32 * 4], timed[sizeof plain];
    test_sim_frames(sim, 1);
    test_sim_download(sim, NULL, plain, sizeof plain);
    assert_int_equal(orr_sim_start_profile(sim, NULL), ORR_OK);
    test_sim_download(sim, NULL, timed, sizeof timed);
    assert_memory_equal(plain, timed, sizeof plain);
    test_sim_frames(sim, 0);
    assert_int_equal(orr_sim_profile(sim).timing_count, 3);
    orr_sim_destroy(sim);
}

static void a_long_profile_takes_no_more_memory(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(files, NULL);
    assert_int_equal(orr_sim_start_profile(sim, NULL), ORR_OK);
    test_sim_frames(sim, 3200);
    size_t bytes = orr_sim_stats(sim).host_bytes;
    test_sim_frames(sim, 4000);
    assert_int_equal(orr_sim_stats(sim).host_bytes, bytes);
    assert_int_equal(orr_sim_profile(sim).timings[0].calls, 7200);
    orr_sim_destroy(sim);
}

// More pictures than one set of timestamps has room for, with no frame between them.
static void every_picture_is_timed(void **state) {
    (void)state;
    enum { PICTURES = 1100 };
    orr_sim *sim = test_sim_start(
        FILES("schema.ts",
              "const schema = { width: 1, height: 1, shaders: [{ id: 'wash', type: 'render' }] };",
              "wash.wgsl", wash),
        NULL);
    assert_int_equal(orr_sim_start_profile(sim, NULL), ORR_OK);
    for (int i = 0; i < PICTURES; i++) {
        test_sim_download(sim, NULL, (uint8_t[4]){0}, 4);
    }
    test_sim_frames(sim, 0);
    orr_profile profile = orr_sim_profile(sim);
    assert_int_equal(profile.timing_count, 2);
    assert_int_equal(profile.timings[0].calls, PICTURES);
    assert_int_equal(profile.timings[1].calls, PICTURES);
    orr_sim_destroy(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timing_changes_no_pixel),
        cmocka_unit_test(a_long_profile_takes_no_more_memory),
        cmocka_unit_test(every_picture_is_timed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
