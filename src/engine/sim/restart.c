#include "engine/sim/restart.h"

#include "engine/sim/sim.h"
#include "orrery/controls.h"

void restart_rewind(orr_sim *sim) {
    clock_rewind(&sim->clock);
    sim->builtins.step = 0;
    sim->script.is_mid_pass = false;
    sim->script.needs_init = sim->schema->init != 0;
    uniforms_set_time(sim, 0);
}

void restart_begin(orr_sim *sim) {
    sim->clock.frames = 0;
    sim->builtins.dispatch = 0;
    sim->messages.prints_so_far = 0;
    sim->script.has_run = false;
    restart_rewind(sim);
    uniforms_mark_all_stale(sim);
    parameters_announce(sim);
}

void restart_whole(orr_sim *sim, bool keep_paused) {
    bool was_paused = clock_is_paused(sim);
    lang_restore(sim->vm, sim->first_state.bytes, sim->first_state.length);
    lang_seed(sim->vm, sim->builtins.seed);
    parameters_reapply(sim);
    if (keep_paused) {
        clock_set_paused(sim, was_paused);
    }
    resources_clear_all(sim);
    restart_begin(sim);
}

void restart_take_seed(orr_sim *sim, const Event *event) {
    // It visits every seed before it repeats. Adding 1 would give the runs of a sweep each other's samples.
    uint32_t next = sim->builtins.seed * 1664525U + 1013904223U;
    orr_sim_seed(sim, event->has_seed ? event->seed : next);
}
