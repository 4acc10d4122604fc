// A compiler's own fault is told apart from a lost device.
#include "gpu/rig.h"

// wgpu-native turns this into code that the CPU driver refuses. Once it is mended, this test needs another
// such shader.
static const char miscompiled[] = "@group(0) @binding(0) var<storage, read_write> m: mat4x4f;"
                                  "@compute @workgroup_size(1) fn main() { m[0] = m * vec4f(vec3f(), 1.0); }";

static void a_compiler_that_breaks_down_is_named(void **state) {
    Rig *rig = *state;
    if (!gpu_limits(rig->gpu)->is_cpu) {
        skip();
    }
    GpuLayoutEntry entry = {.kind = GPU_BIND_STORAGE_READ_WRITE, .stages = GPU_STAGE_COMPUTE};
    GpuPipelineDesc desc = {.shader = rig_keep(rig, gpu_create_shader(rig->gpu, miscompiled)),
                            .layouts = {rig_keep(rig, gpu_create_layout(rig->gpu, &entry, 1))},
                            .layout_count = 1,
                            .compute_entry = "main"};
    GpuProblem problem;
    assert_int_equal(
        gpu_status(rig->gpu, gpu_own(&rig->owner, gpu_create_pipeline(rig->gpu, &desc)), &problem),
        GPU_FAILED);
    assert_contains(problem.message, "the shader compiler broke down");
    assert_contains(orr_gpu_error(rig->gpu), "the shader compiler broke down");
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST_ALONE(a_compiler_that_breaks_down_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
