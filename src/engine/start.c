// Brings a loaded simulation onto a device.
#include "engine/sim.h"

#include "engine/restart.h"
#include "orrery/gpu.h"

typedef struct Start {
    Gpu *gpu;
    orr_start_desc desc;
} Start;

static bool create_objects(orr_sim *sim, const Start *start) {
    if (orr_gpu_error(start->gpu)) {
        return diag_error(sim_diags(sim), sim->schema->at, "%s", orr_gpu_error(start->gpu));
    }
    sim->gpu = start->gpu;
    sim->owner = (GpuOwner){.gpu = sim->gpu, .arena = &sim->arena};
    sim->clock.is_live = start->desc.live;
    bool fits = resources_fit_device(sim);
    if (!shaders_compile(sim) || !fits) {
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
    if (status != ORR_OK) {
        return status == ORR_FAILED ? sim_fail(sim) : status;
    }
    sim->stage = start->desc.compile_only ? STAGE_CHECKED : STAGE_RUNNING;
    return sim->stage == STAGE_CHECKED || restart_begin(sim) ? ORR_OK : sim_fail(sim);
}

orr_status orr_sim_start(orr_sim *sim, orr_gpu *gpu, const orr_start_desc *desc) {
    Start start = {.gpu = gpu, .desc = desc ? *desc : (orr_start_desc){0}};
    return sim_enter_loaded(sim, start_on_device, &start);
}
