// Explains frames in which nothing was computed.
#include "engine/sim/sim.h"
#include "orrery/inspect.h"

static orr_status check_steps(orr_sim *sim, void *context) {
    (void)context;
    Diags *diags = sim_diags(sim);
    ClockSettings clock;
    if (sim->script.clock.has_stepped ||
        !settings_read_clock(sim->script.vm, sim->schema->clock, &clock, diags)) {
        return ORR_OK;
    }
    const char *key = "step",
               *mend = "run more frames, or longer ones: `--dt` is the length of a frame, not of a step";
    const char *why = arena_format(&sim->core.scratch, "a step lasts %g s, and the frames came to %g s",
                                   clock.step, sim->script.clock.owed * clock.step);
    if (clock.paused) {
        key = "paused";
        why = "the clock is paused";
        mend = "add `--set paused=false`, or an action that starts it";
    } else if (!(clock.speed > 0)) {
        key = "speed";
        why = "the clock's speed is 0";
        mend = "add `--set speed=1`";
    }
    LangEntry entry = {0};
    lang_find(lang_pinned(sim->script.vm, sim->schema->clock), key, &entry);
    Span at = entry.key_at.source ? entry.key_at : sim->schema->at;
    // A resumed run still has results of its own.
    if (sim->script.clock.steps) {
        diag_warning(diags, at, "no further step ran: %s", why);
    } else {
        diag_error(diags, at, "no step ran: %s", why);
    }
    diag_mend(diags, "%s", mend);
    return status_of(sim->script.clock.steps);
}

orr_status orr_sim_check_steps(orr_sim *sim) {
    return sim_enter_running(sim, check_steps, NULL);
}
