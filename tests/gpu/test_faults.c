// Each of these would abort the process if it reached wgpu-native.
#include "gpu/rig.h"

#include "gpu/native/jobs.h"

#include <string.h>

static GpuProblem problem_of(Rig *rig, GpuHandle handle) {
    GpuProblem problem = {0};
    assert_int_equal(gpu_status(rig->gpu, gpu_own(&rig->owner, handle), &problem), GPU_FAILED);
    return problem;
}

// The fault is told once, and the device goes on.
static void expect_fault(Rig *rig, const char *part) {
    gpu_cmd_submit(&rig->commands);
    while (gpu_in_flight(rig->gpu) > 0) {
        orr_gpu_wait(rig->gpu);
    }
    const char *fault = gpu_take_fault(rig->gpu);
    assert_non_null(fault);
    assert_contains(fault, part);
    assert_null(gpu_take_fault(rig->gpu));
}

static void shader_problems_have_a_cause_and_a_place(void **state) {
    const struct {
        const char *code, *cause;
        uint32_t line, column;
    } cases[] = {
        {"fn f() {\n  /* é漢 */ let a = nope;\n}", "no definition in scope for identifier: `nope`", 2, 20},
        {"fn f(a: u32) {\n\tlet b = 2f;\n\t/* é漢 */ let c = a + b;\n}", "`u32` and `f32`", 3, 19},
        {"fn f(m: mat2x3f, v: vec4i) {\n  let c = m * v;\n}", "`mat2x3<f32>` and `vec4<i32>`", 2, 11},
        {"fn f() {}\nfn f() {}", "redefinition of `f`", 2, 4},
        {"fn g(a: u32) {}\nfn f(x: f32) {\n\n\n\n\n\n\n\n\n\n g(\nx\n);}", "doesn't match", 12, 2},
        {"@group(0) @binding(0) var<storage> a: u32;\nfn f() {\n a = 1u;\n}", "not permitted", 3, 2},
        {"fn f() {\n let z = 1 }", "expected `;`", 2, 12},
    };
    Rig *rig = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        GpuProblem problem = problem_of(rig, gpu_create_shader(rig->gpu, cases[i].code));
        assert_contains(problem.message, cases[i].cause);
        assert_null(strpbrk(problem.message, "\n^"));
        assert_int_equal(problem.line, cases[i].line);
        assert_int_equal(problem.column, cases[i].column);
    }
}

static void bad_objects_fail_with_a_reason(void **state) {
    Rig *rig = *state;
    Gpu *gpu = rig->gpu;
    assert_contains(problem_of(rig, gpu_create_buffer(gpu, UINT64_MAX, GPU_BUFFER_STORAGE)).message,
                    "more than");
    GpuTextureDesc flat = {
        .width = 0, .height = 4, .format = GPU_FORMAT_R32FLOAT, .usage = GPU_TEXTURE_SAMPLED};
    assert_contains(problem_of(rig, gpu_create_texture(gpu, &flat)).message, "zero");
    assert_contains(problem_of(rig, gpu_create_texture(gpu, &(GpuTextureDesc){0})).message, "format");
    assert_contains(problem_of(rig, gpu_create_timestamps(gpu, 0)).message, "zero");
    GpuLayoutEntry entry = {.kind = GPU_BIND_STORAGE_READ, .stages = GPU_STAGE_COMPUTE};
    GpuHandle layout = rig_keep(rig, gpu_create_layout(gpu, &entry, 1));
    GpuGroupEntry rest = {.resource = rig_buffer(rig, 256, GPU_BUFFER_STORAGE), .offset = 256};
    assert_contains(problem_of(rig, gpu_create_group(gpu, layout, &rest, 1)).message, "past the end");
    assert_contains(problem_of(rig, gpu_create_group(gpu, layout, &(GpuGroupEntry){0}, 1)).message,
                    "missing");
    rig_keep(rig, gpu_create_group(gpu, layout,
                                   &(GpuGroupEntry){.resource = rig_buffer(rig, 0, GPU_BUFFER_STORAGE)}, 1));
}

static void a_failure_passes_to_what_is_built_on_it(void **state) {
    Rig *rig = *state;
    GpuPipelineDesc desc = {.shader = gpu_own(&rig->owner, gpu_create_shader(rig->gpu, "\nfn")),
                            .compute_entry = "main"};
    GpuHandle pipeline = gpu_create_pipeline(rig->gpu, &desc);
    assert_int_equal(problem_of(rig, pipeline).line, 2);
    gpu_cmd_set_pipeline(&rig->commands, pipeline);
    gpu_cmd_dispatch(&rig->commands, 1, 1, 1);
    expect_fault(rig, "expected");
    desc.shader = rig_keep(rig, gpu_create_shader(rig->gpu, "fn other() {}"));
    assert_contains(problem_of(rig, gpu_create_pipeline(rig->gpu, &desc)).message, "main");
}

static void bad_commands_are_dropped(void **state) {
    Rig *rig = *state;
    GpuCommands *commands = &rig->commands;
    Mixer mixer = mixer_create(rig);
    GpuHandle a = rig_buffer(rig, 4, GPU_BUFFER_STORAGE), b = rig_buffer(rig, 4, GPU_BUFFER_STORAGE);
    mixer_bind(rig, &mixer, mixer_group(rig, &mixer, a, b), 0);
    gpu_cmd_dispatch(commands, 1, UINT32_MAX, 1);
    expect_fault(rig, "dispatch");
    mixer_bind(rig, &mixer, mixer_group(rig, &mixer, a, a), 0);
    gpu_cmd_dispatch(commands, 1, 1, 1);
    expect_fault(rig, "conflicting");
    mixer_bind(rig, &mixer, mixer_group(rig, &mixer, a, 0), 0);
    gpu_cmd_dispatch(commands, 1, 1, 1);
    expect_fault(rig, "missing");
    gpu_cmd_dispatch(commands, 1, 1, 1);
    expect_fault(rig, "no pipeline");
    gpu_cmd_draw(commands, 3, 1, 0, 0);
    expect_fault(rig, "no render pass");
    gpu_cmd_begin_render(commands, &(GpuRenderPass){0});
    expect_fault(rig, "attachment");
    gpu_cmd_copy_buffer(commands, a, UINT64_MAX - 3, b, 0, 4);
    expect_fault(rig, "past the end");
    gpu_write_buffer(rig->gpu, a, 4, "word", 4);
    expect_fault(rig, "does not fit");

    GpuHandle gone = gpu_create_buffer(rig->gpu, 4, 0);
    gpu_release(rig->gpu, gone);
    rig_buffer(rig, 4, 0); // takes its slot
    gpu_cmd_clear_buffer(commands, gone);
    expect_fault(rig, "released");

    mixer_bind(rig, &mixer, mixer_group(rig, &mixer, a, b), 6);
    gpu_cmd_dispatch(commands, 1, 1, 1);
    gpu_cmd_submit(commands);
    uint32_t value = 0;
    test_read_buffer(rig->gpu, b, &value, 4);
    assert_int_equal(value, 7);
}

static void a_buffer_being_read_is_left_alone(void **state) {
    Rig *rig = *state;
    GpuHandle from = rig_buffer(rig, 4, 0), staging = gpu_create_buffer(rig->gpu, 4, GPU_BUFFER_STAGING);
    assert_null(gpu_read_bytes(rig->gpu, staging));
    gpu_read_begin(rig->gpu, staging, 4);
    test_gpu_finish(rig->gpu);
    assert_non_null(gpu_read_bytes(rig->gpu, staging));
    gpu_cmd_copy_buffer(&rig->commands, from, 0, staging, 0, 4);
    expect_fault(rig, "being read");
    gpu_read_end(rig->gpu, staging);
    // Released with its copy and its read both under way.
    gpu_cmd_copy_buffer(&rig->commands, from, 0, staging, 0, 4);
    gpu_cmd_submit(&rig->commands);
    gpu_read_begin(rig->gpu, staging, 4);
    gpu_release(rig->gpu, staging);
    test_gpu_finish(rig->gpu);
}

static void a_lost_device_stays_lost(void **state) {
    Rig *rig = *state;
    Gpu *gpu = rig->gpu;
    GpuHandle from = rig_buffer(rig, 4, 0), staging = rig_buffer(rig, 4, GPU_BUFFER_STAGING);
    gpu_cmd_copy_buffer(&rig->commands, from, 0, staging, 0, 4);
    gpu_cmd_submit(&rig->commands);
    gpu_read_begin(gpu, staging, 4);
    gpu_lose_device(gpu);
    for (int round = 0; round < 2; round++) {
        gpu_write_buffer(gpu, from, 0, "word", 4);
        gpu_cmd_clear_buffer(&rig->commands, from);
        gpu_cmd_submit(&rig->commands);
        while (gpu_in_flight(gpu) > 0) {
            orr_gpu_wait(gpu);
        }
        assert_contains(gpu_take_fault(gpu), "lost");
    }
    assert_contains(orr_gpu_error(gpu), "lost");
    assert_int_equal(gpu_status(gpu, staging, NULL), GPU_FAILED);
    assert_null(gpu_read_bytes(gpu, staging));
    gpu_read_end(gpu, staging);
    assert_contains(problem_of(rig, gpu_create_shader(gpu, "")).message, "lost");
}

// As when a driver resets between the encoding of a list and its submit. wgpu-native prints its panic.
static void a_loss_that_wgpu_aborts_on_is_survived(void **state) {
#ifdef ORRERY_SANITIZE_THREADS
    // After a jump out of a library that it ignores, ThreadSanitizer sees none of that thread's locks.
    skip();
#endif
    Rig *rig = *state;
    Queue *queue = rig->gpu->queue;
    GpuHandle buffer = rig_buffer(rig, 4, 0);
    // Behind one that is still in flight, the list goes to a worker.
    gpu_cmd_clear_buffer(&rig->commands, buffer);
    gpu_cmd_submit(&rig->commands);
    gpu_cmd_clear_buffer(&rig->commands, buffer);
    pthread_mutex_lock(&queue->lock);
    gpu_cmd_submit(&rig->commands);
    while (!queue->jobs[1].encoded) {
        sched_yield();
    }
    wgpuDeviceDestroy(rig->gpu->device);
    pthread_mutex_unlock(&queue->lock);
    queue_finish(rig->gpu);
    assert_contains(gpu_take_fault(rig->gpu), "lost");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(shader_problems_have_a_cause_and_a_place),
        RIG_TEST(bad_objects_fail_with_a_reason),
        RIG_TEST(a_failure_passes_to_what_is_built_on_it),
        RIG_TEST(bad_commands_are_dropped),
        RIG_TEST_ALONE(bad_commands_are_dropped),
        RIG_TEST_ALONE(a_buffer_being_read_is_left_alone),
        RIG_TEST_ALONE(a_lost_device_stays_lost),
        RIG_TEST_ALONE(a_loss_that_wgpu_aborts_on_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
