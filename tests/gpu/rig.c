#include "gpu/rig.h"

#include <stdlib.h>

static int setup_on(void **state, Gpu *gpu) {
    Rig *rig = *state = calloc(1, sizeof *rig);
    if (!rig) {
        return -1;
    }
    rig->gpu = gpu;
    rig->arena.heap = &rig->heap;
    rig->owner = (GpuOwner){.gpu = gpu, .arena = &rig->arena};
    rig->commands = (GpuCommands){.gpu = gpu, .arena = &rig->arena};
    return 0;
}

int rig_setup(void **state) {
    return setup_on(state, test_gpu());
}

int rig_setup_alone(void **state) {
    return setup_on(state, orr_gpu_create(&(orr_gpu_desc){.threads = 4}));
}

int rig_teardown(void **state) {
    Rig *rig = *state;
    gpu_owner_release(&rig->owner);
    if (rig->gpu != test_gpu()) {
        orr_gpu_destroy(rig->gpu);
    }
    heap_release(&rig->heap);
    free(rig);
    return 0;
}

GpuHandle rig_keep(Rig *rig, GpuHandle handle) {
    GpuProblem problem;
    if (gpu_status(rig->gpu, gpu_own(&rig->owner, handle), &problem) != GPU_READY) {
        fail_msg("%u:%u: %s", problem.line, problem.column, problem.message);
    }
    return handle;
}

GpuHandle rig_buffer(Rig *rig, uint64_t size, uint32_t usage) {
    return rig_keep(rig, gpu_create_buffer(rig->gpu, size, usage));
}

Mixer mixer_create(Rig *rig) {
    const char *code = "@group(0) @binding(0) var<uniform> amount: u32;\n"
                       "@group(0) @binding(1) var<storage> source: array<u32>;\n"
                       "@group(0) @binding(2) var<storage, read_write> to: array<u32>;\n"
                       "@compute @workgroup_size(1) fn main() { to[0] = to[0] * 3 + source[0] + amount; }";
    GpuLayoutEntry entries[] = {
        {.binding = 0, .kind = GPU_BIND_UNIFORM_AT_OFFSET, .stages = GPU_STAGE_COMPUTE},
        {.binding = 1, .kind = GPU_BIND_STORAGE_READ, .stages = GPU_STAGE_COMPUTE},
        {.binding = 2, .kind = GPU_BIND_STORAGE_READ_WRITE, .stages = GPU_STAGE_COMPUTE},
    };
    Mixer mixer = {.layout = rig_keep(rig, gpu_create_layout(rig->gpu, entries, COUNT_OF(entries))),
                   .amounts = rig_buffer(rig, (uint64_t)MIXER_AMOUNTS * MIXER_STRIDE, GPU_BUFFER_UNIFORM)};
    GpuPipelineDesc desc = {.shader = rig_keep(rig, gpu_create_shader(rig->gpu, code)),
                            .layouts = {mixer.layout},
                            .layout_count = 1,
                            .compute_entry = "main"};
    mixer.pipeline = rig_keep(rig, gpu_create_pipeline(rig->gpu, &desc));
    for (uint32_t i = 0; i < MIXER_AMOUNTS; i++) {
        gpu_write_buffer(rig->gpu, mixer.amounts, (uint64_t)i * MIXER_STRIDE, &(uint32_t){i + 1}, 4);
    }
    return mixer;
}

GpuHandle mixer_group(Rig *rig, const Mixer *mixer, GpuHandle from, GpuHandle to) {
    GpuGroupEntry entries[] = {{.binding = 0, .resource = mixer->amounts, .size = 16},
                               {.binding = 1, .resource = from},
                               {.binding = 2, .resource = to}};
    return gpu_own(&rig->owner, gpu_create_group(rig->gpu, mixer->layout, entries, COUNT_OF(entries)));
}

void mixer_bind(Rig *rig, const Mixer *mixer, GpuHandle group, uint32_t amount_index) {
    gpu_cmd_set_pipeline(&rig->commands, mixer->pipeline);
    gpu_cmd_set_group(&rig->commands, 0, group, &(uint32_t){amount_index * MIXER_STRIDE}, 1);
}
