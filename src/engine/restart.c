#include "engine/restart.h"

#include "engine/sim.h"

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
