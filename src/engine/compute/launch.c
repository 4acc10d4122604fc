#include "engine/compute/launch.h"

#include "engine/compute/bind.h"
#include "engine/compute/indirect.h"
#include "engine/inspect/nan_search.h"
#include "engine/inspect/profiler.h"
#include "engine/sim/sim.h"

#include <string.h>

Launch launch_default(orr_sim *sim, Shader *shader, Span at) {
    const SchemaShader *schema = shader->schema;
    bind_defaults(sim, shader);
    return (Launch){
        .shader = shader,
        .at = at,
        .has_size = schema->has_workgroup_count || schema->indirect,
        .counts_threads = schema->counts_threads,
        .size = {schema->workgroup_count[0], schema->workgroup_count[1], schema->workgroup_count[2]},
        .indirect = schema->indirect ? &sim->resources[schema->indirect->index] : NULL};
}

bool launch_count_workgroups(Launch *launch, Diags *diags) {
    if (launch->indirect) {
        return true;
    }
    double total = 1;
    bool ids_fit = true;
    for (size_t axis = 0; axis < 3; axis++) {
        uint64_t side = launch->shader->plain.wgsl->workgroup_size[axis];
        if (launch->counts_threads) {
            uint64_t threads = launch->size[axis];
            launch->size[axis] = (uint32_t)((threads + side - 1) / side);
            launch->spares[axis] = (uint32_t)(launch->size[axis] * side - threads);
        }
        total *= launch->size[axis];
        ids_fit &= launch->size[axis] * side <= (uint64_t)UINT32_MAX + 1;
    }
    launch->counts_threads = false;
    if (!ids_fit || total > (double)MAX_PHYSICAL_WORKGROUPS * MAX_PHYSICAL_WORKGROUPS) {
        diag_error(diags, launch->at, "%u by %u by %u workgroups are more than 32-bit ids can count",
                   launch->size[0], launch->size[1], launch->size[2]);
        diag_mend(diags, "let each invocation do several items, or split the work over several dispatches");
        return false;
    }
    return true;
}

WgslSizing launch_sizing(const Launch *launch) {
    const uint32_t *declared = launch->shader->schema->interface.threads;
    const uint32_t *side = launch->shader->plain.wgsl->workgroup_size;
    WgslSizing sizing = launch->indirect ? WGSL_SIZE_FOLDED : WGSL_SIZE_DECLARED;
    for (size_t axis = 0; axis < 3 && sizing != WGSL_SIZE_FOLDED; axis++) {
        bool is_as_declared =
            (uint64_t)launch->size[axis] * side[axis] - launch->spares[axis] == declared[axis];
        if (launch->size[axis] > MAX_PHYSICAL_WORKGROUPS) {
            sizing = WGSL_SIZE_FOLDED;
        } else if (!is_as_declared && (launch->spares[axis] || declared[axis] % side[axis])) {
            sizing = WGSL_SIZE_COUNTED;
        }
    }
    return sizing;
}

// fold.wgsl does the same for sizes that only the device knows.
static void record_folded(GpuCommands *commands, const uint32_t size[3]) {
    uint64_t total = (uint64_t)size[0] * size[1] * size[2];
    uint64_t rows = (total + MAX_PHYSICAL_WORKGROUPS - 1) / MAX_PHYSICAL_WORKGROUPS;
    gpu_cmd_dispatch(commands, rows ? (uint32_t)((total + rows - 1) / rows) : 0, (uint32_t)rows, 1);
}

static bool record(orr_sim *sim, const Launch *launch) {
    Shader *shader = launch->shader;
    Program *program = shader_program(sim, shader, launch_sizing(launch), GPU_CULL_NONE);
    if (!program || !bind_make_room(sim) || !batch_reserve(sim, bind_ring_bytes(sim, shader, program))) {
        return false;
    }
    GpuCommands *commands = &sim->batch.commands;
    memcpy(sim->builtins.workgroups, launch->size, sizeof launch->size);
    sim->builtins.spares = launch->spares[0] | launch->spares[1] << 10 | launch->spares[2] << 20;
    profiler_begin(sim, (Task){.kind = ORR_TASK_COMPUTE, .name = shader->schema->id, .at = launch->at});
    GpuHandle prepared = launch->indirect ? indirect_prepare(sim, resource_state(launch->indirect, 0)) : 0;
    gpu_cmd_set_pipeline(commands, program->pipelines[GPU_CULL_NONE]);
    if (!bind_groups(sim, shader, program, prepared, launch->at)) {
        return false;
    }
    if (prepared) {
        gpu_cmd_dispatch_indirect(commands, prepared, INDIRECT_COUNTS_OFFSET);
    } else if (program->sizing == WGSL_SIZE_FOLDED) {
        record_folded(commands, launch->size);
    } else {
        gpu_cmd_dispatch(commands, launch->size[0], launch->size[1], launch->size[2]);
    }
    profiler_end(sim);
    scanner_follow_dispatch(sim, shader, program, launch->at);
    sim->builtins.dispatch++;
    sim->dispatches++;
    return true;
}

orr_status dispatch(orr_sim *sim, Launch *launch) {
    if (!launch->has_size) {
        diag_error(sim_diags(sim), launch->at, "nothing says how many times `%s` is to run",
                   launch->shader->schema->id);
        diag_mend(sim_diags(sim),
                  "give it `workgroupCount` or `threads`, in the schema or in `execute`'s second argument");
        return ORR_FAILED;
    }
    orr_status status =
        launch_count_workgroups(launch, sim_diags(sim)) ? batch_admit(sim, launch->at) : ORR_FAILED;
    return status == ORR_OK ? status_of(record(sim, launch)) : status;
}
