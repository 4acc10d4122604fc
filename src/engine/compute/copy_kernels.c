#include "engine/sim/sim.h"

static const char mover_wgsl[] = {
#include "src/engine/compute/copy_kernels.wgsl.inc"
};

// The CPU driver has little to gain, and its kernels are far slower than its copies.
enum { MOST_BYTES = 4 << 20, MOST_BYTES_ON_CPU = 4 << 10, WORKGROUP_BYTES = 256 * 4 };

static GpuKernel compile(orr_sim *sim, const char *entry, uint32_t buffer_count) {
    static const GpuLayoutEntry entries[] = {
        {.min_size = 4, .binding = 0, .kind = GPU_BIND_STORAGE_READ_WRITE, .stages = GPU_STAGE_COMPUTE},
        {.min_size = 4, .binding = 1, .kind = GPU_BIND_STORAGE_READ, .stages = GPU_STAGE_COMPUTE}};
    return gpu_own_kernel(&sim->owner, mover_wgsl, entry, entries, buffer_count);
}

static GpuHandle find_group(orr_sim *sim, GpuHandle layout, GpuHandle from, GpuHandle to) {
    const GpuHandle key[] = {from, to};
    Map *groups = &sim->mover.groups;
    groups->arena = &sim->group_arena;
    GpuHandle *group = map_get(groups, key, sizeof key);
    if (!group) {
        GpuGroupEntry entries[] = {{.binding = 0, .resource = to}, {.binding = 1, .resource = from}};
        group = ARENA_NEW(&sim->group_arena, GpuHandle);
        *group = gpu_own(&sim->group_owner, gpu_create_group(sim->gpu, layout, entries, from ? 2 : 1));
        map_put(groups, key, sizeof key, group);
    }
    return *group;
}

void mover_record(orr_sim *sim, GpuHandle from, GpuHandle to, uint64_t size) {
    GpuCommands *commands = &sim->batch.commands;
    if (size <= (gpu_limits(sim->gpu)->is_cpu ? MOST_BYTES_ON_CPU : MOST_BYTES)) {
        GpuKernel *kernel = from ? &sim->mover.copy : &sim->mover.clear;
        if (!kernel->pipeline) {
            *kernel = from ? compile(sim, "copy", 2) : compile(sim, "clear", 1);
        }
        gpu_cmd_set_pipeline(commands, kernel->pipeline);
        gpu_cmd_set_group(commands, 0, find_group(sim, kernel->layout, from, to), NULL, 0);
        gpu_cmd_dispatch(commands, (uint32_t)((size + WORKGROUP_BYTES - 1) / WORKGROUP_BYTES), 1, 1);
    } else if (from) {
        gpu_cmd_copy_buffer(commands, from, 0, to, 0, size);
    } else {
        gpu_cmd_clear_buffer(commands, to);
    }
}
