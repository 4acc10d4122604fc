// Brings a loaded simulation onto a device.
#include "engine/sim/sim.h"

#include "engine/compute/indirect.h"
#include "engine/sim/reload.h"
#include "engine/sim/restart.h"
#include "orrery/gpu.h"

typedef struct Start {
    Gpu *gpu;
    orr_start_desc desc;
} Start;

// The spent simulation gives up its memory before this one asks for any.
static bool compile_reusing(orr_sim *sim, orr_sim *spent) {
    sim->earlier = spent;
    bool compiled = shaders_compile(sim);
    indirect_reuse(sim, spent);
    sim->earlier = NULL;
    sim_leave_device(spent);
    return compiled;
}

static bool create_objects(orr_sim *sim, const Start *start) {
    if (orr_gpu_error(start->gpu)) {
        return diag_error(sim_diags(sim), sim->schema->at, "%s", orr_gpu_error(start->gpu));
    }
    sim->gpu = start->gpu;
    sim->owner = sim->group_owner = (GpuOwner){.gpu = sim->gpu, .arena = &sim->arena};
    sim->painters_cache = gpu_cache(sim->gpu, &sim->arena);
    orr_sim *earlier = start->desc.replacing;
    sim->earlier = earlier && earlier->stage == STAGE_RUNNING && earlier->gpu == sim->gpu ? earlier : NULL;
    sim->clock.is_live = start->desc.live;
    bool fits = resources_fit_device(sim);
    orr_sim *spent = start->desc.reusing;
    bool reuses = !sim->earlier && spent && spent != sim && spent->gpu == sim->gpu;
    if (!(reuses ? compile_reusing(sim, spent) : shaders_compile(sim)) || !fits) {
        return false;
    }
    if (!start->desc.compile_only) {
        batch_create(sim);
        resources_create(sim);
    }
    return true;
}

static orr_status start_on_device(orr_sim *sim, void *context) {
    const Start *start = context;
    if (sim->stage == STAGE_LOADED) {
        sim->stage = STAGE_STARTING;
        if (!create_objects(sim, start)) {
            return sim_fail(sim);
        }
    }
    if (sim->stage != STAGE_STARTING) {
        return ORR_OK;
    }
    gpu_poll(sim->gpu);
    orr_status status = shaders_status(sim);
    status = status == ORR_OK ? resources_status(sim) : status;
    status = status == ORR_OK ? inputs_feed(sim) : status;
    if (status != ORR_OK) {
        return status == ORR_FAILED ? sim_fail(sim) : status;
    }
    if (start->desc.compile_only) {
        sim->stage = STAGE_CHECKED;
    } else if (sim->earlier) {
        status = replace_take_over(sim, sim->earlier);
        sim->earlier = status == ORR_WAITING ? sim->earlier : NULL;
    } else {
        sim->stage = STAGE_RUNNING;
        restart_begin(sim);
    }
    return status;
}

orr_status orr_sim_start(orr_sim *sim, orr_gpu *gpu, const orr_start_desc *desc) {
    Start start = {.gpu = gpu, .desc = desc ? *desc : (orr_start_desc){0}};
    return sim_enter_loaded(sim, start_on_device, &start);
}
