#include "engine/compute/indirect.h"

#include "engine/sim/sim.h"

static const char fold_wgsl[] = {
#include "src/engine/compute/fold.wgsl.inc"
};

typedef struct IndirectFolder {
    GpuKernel kernel;
    GpuHandle prepared;
    Map groups; // by the buffer of counts
} IndirectFolder;

static void compile_folder(orr_sim *sim, IndirectFolder *folder) {
    static const GpuLayoutEntry entries[] = {
        {.binding = 0, .kind = GPU_BIND_UNIFORM_AT_OFFSET, .stages = GPU_STAGE_COMPUTE},
        {.binding = 1, .kind = GPU_BIND_STORAGE_READ, .stages = GPU_STAGE_COMPUTE},
        {.binding = 2, .kind = GPU_BIND_STORAGE_READ_WRITE, .stages = GPU_STAGE_COMPUTE}};
    folder->kernel = gpu_own_kernel(&sim->owner, fold_wgsl, "main", entries, COUNT_OF(entries));
}

static IndirectFolder *create_folder(orr_sim *sim, const IndirectFolder *compiled) {
    IndirectFolder *folder = ARENA_NEW(&sim->arena, IndirectFolder);
    folder->groups = (Map){.arena = &sim->arena};
    if (compiled) {
        folder->kernel.layout = gpu_share(&sim->owner, compiled->kernel.layout);
        folder->kernel.pipeline = gpu_share(&sim->owner, compiled->kernel.pipeline);
    } else {
        compile_folder(sim, folder);
    }
    uint32_t usage = GPU_BUFFER_STORAGE | GPU_BUFFER_UNIFORM | GPU_BUFFER_INDIRECT;
    folder->prepared = gpu_own(&sim->owner, gpu_create_buffer(sim->gpu, INDIRECT_COUNTS_OFFSET + 16, usage));
    return folder;
}

static GpuHandle find_group(orr_sim *sim, IndirectFolder *folder, GpuHandle counts) {
    GpuHandle *group = map_get(&folder->groups, &counts, sizeof counts);
    if (!group) {
        GpuGroupEntry entries[] = {{.binding = 0, .resource = sim->batch.ring, .size = sizeof(WgslBuiltins)},
                                   {.binding = 1, .resource = counts},
                                   {.binding = 2, .resource = folder->prepared}};
        group = ARENA_NEW(&sim->arena, GpuHandle);
        *group = gpu_own(&sim->owner,
                         gpu_create_group(sim->gpu, folder->kernel.layout, entries, COUNT_OF(entries)));
        map_put(&folder->groups, &counts, sizeof counts, group);
    }
    return *group;
}

GpuHandle indirect_prepare(orr_sim *sim, GpuHandle counts) {
    IndirectFolder *folder = sim->indirect_folder =
        sim->indirect_folder ? sim->indirect_folder : create_folder(sim, NULL);
    GpuCommands *commands = &sim->batch.commands;
    uint32_t offset = batch_place_builtins(&sim->batch, &sim->builtins, UINT32_MAX);
    gpu_cmd_set_pipeline(commands, folder->kernel.pipeline);
    gpu_cmd_set_group(commands, 0, find_group(sim, folder, counts), &offset, 1);
    gpu_cmd_dispatch(commands, 1, 1, 1);
    return folder->prepared;
}

void indirect_reuse(orr_sim *sim, const orr_sim *spent) {
    sim->indirect_folder = spent->indirect_folder ? create_folder(sim, spent->indirect_folder) : NULL;
}
