// Frames and steps. Each call picks up where an ORR_WAITING left off.
#include "engine/sim/frame.h"

#include "engine/compute/bind.h"
#include "engine/compute/shader_log.h"
#include "engine/inspect/nan_search.h"
#include "engine/inspect/profiler.h"
#include "engine/results/download.h"
#include "engine/results/readback_log.h"
#include "engine/sim/sim.h"
#include "engine/sim/state.h"

#include <math.h>

static orr_status finish_running(orr_sim *sim) {
    bool is_step = sim->script.running == RUNNING_STEP;
    orr_status status = script_resume(sim);
    if (status != ORR_OK) {
        return status;
    }
    uniforms_notice_stores(sim);
    if (is_step) {
        clock_finish_step(&sim->clock);
    }
    return status_of(readbacks_seal(sim));
}

// A restart makes `init` pointless, and `onChange` may work out what `init` needs; all else comes after it.
static bool init_comes_next(const orr_sim *sim) {
    const Event *event = events_peek(&sim->events);
    return sim->script.needs_init && (!event || event->kind == EVENT_CALL || event->kind == EVENT_PRESS);
}

static orr_status run_events(orr_sim *sim) {
    for (;;) {
        orr_status status = sim->script.running ? finish_running(sim) : inputs_feed(sim);
        if (status != ORR_OK || (!sim->script.needs_init && !events_peek(&sim->events))) {
            return status;
        }
        if (!view_share_with_kernels(sim)) {
            return ORR_FAILED;
        }
        if (init_comes_next(sim)) {
            sim->script.needs_init = false;
            uniforms_show_time(sim);
            script_start_action(sim, sim->schema->init, (LangValue){0});
        } else if (!events_take(sim)) {
            return ORR_FAILED;
        }
    }
}

// A NaN comes before the failed assert that it leads to.
static orr_status await_checks(orr_sim *sim) {
    orr_status status = scanner_await(sim);
    return status == ORR_OK ? shader_logs_await(sim) : status;
}

static orr_status start_step(orr_sim *sim) {
    orr_status status = await_checks(sim);
    if (status != ORR_OK || !view_share_with_kernels(sim)) {
        return status == ORR_WAITING ? status : ORR_FAILED;
    }
    if (!bind_make_room(sim)) {
        return ORR_FAILED;
    }
    sim->builtins.step = (uint32_t)sim->clock.steps;
    sim->builtins.dt = (float)sim->clock.step_length;
    uniforms_set_time(sim, clock_time(&sim->clock));
    if (!sim->script.is_mid_pass) {
        uniforms_show_time(sim);
    }
    script_start_step(sim);
    return ORR_OK;
}

typedef struct Frame {
    double seconds;
    bool is_single_step;
} Frame;

static bool count_steps(orr_sim *sim, const Frame *frame) {
    ClockSettings settings;
    if (!settings_read_clock(sim->vm, sim->schema->clock, &settings, sim_diags(sim))) {
        return false;
    }
    double usual = clock_default_seconds(&settings);
    if (frame->is_single_step) {
        sim->clock.step_length = usual;
        sim->clock.steps_due = 1;
    } else if (!clock_count_frame(&sim->clock, &settings, frame->seconds > 0 ? frame->seconds : usual)) {
        diag_error(sim_diags(sim), sim->schema->at,
                   "at a `speed` of %g and a `step` of %g s, this frame is past the limit of %d steps",
                   settings.speed, settings.step, MAX_STEPS_IN_FRAME);
        diag_mend(sim_diags(sim),
                  "lower the clock's `speed`, raise its `step`, or run more and shorter frames");
        return false;
    } else {
        sim->frame_seconds = frame->seconds;
    }
    sim->clock.frame_is_counted = true;
    return true;
}

static orr_status advance(orr_sim *sim, const Frame *frame) {
    orr_status status = downloads_capture(sim);
    while (status == ORR_OK && (status = run_events(sim)) == ORR_OK) {
        if (!sim->clock.frame_is_counted && !count_steps(sim, frame)) {
            return ORR_FAILED;
        }
        if (!sim->clock.steps_due) {
            sim->clock.frame_is_counted = false;
            sim->clock.frames++;
            sim->frames_in_all++;
            break;
        }
        status = start_step(sim);
    }
    return status;
}

static orr_status run_frame(orr_sim *sim, void *context) {
    const Frame *frame = context;
    if (!isfinite(frame->seconds) || frame->seconds < 0) {
        return status_of(
            diag_error(sim_diags(sim), (Span){0}, "a frame cannot last %g seconds", frame->seconds));
    }
    orr_status status = advance(sim, frame);
    return status == ORR_FAILED ? sim_fail(sim) : status;
}

orr_status orr_sim_frame(orr_sim *sim, double seconds) {
    return sim_enter_running(sim, run_frame, &(Frame){.seconds = seconds});
}

orr_status orr_sim_step(orr_sim *sim) {
    return sim_enter_running(sim, run_frame, &(Frame){.is_single_step = true});
}

static orr_status collect(orr_sim *sim, void *context) {
    (void)context;
    if (!batch_submit(sim)) {
        return ORR_FAILED;
    }
    if (sim->tape) {
        tape_fetch(sim);
    }
    gpu_poll(sim->gpu);
    bool is_tape_done = !sim->tape || tape_deliver(sim);
    orr_status readbacks = readbacks_await(sim);
    orr_status logs = readbacks == ORR_FAILED ? ORR_FAILED : await_checks(sim);
    logs = logs == ORR_OK ? profiler_await(sim) : logs;
    if (logs == ORR_FAILED || !batch_check_device(sim)) {
        return sim_fail(sim);
    }
    return readbacks == ORR_OK && logs == ORR_OK && is_tape_done && !gpu_in_flight(sim->gpu) ? ORR_OK
                                                                                             : ORR_WAITING;
}

orr_status frame_settle(orr_sim *sim) {
    orr_status status = downloads_capture(sim);
    if (status == ORR_OK) {
        status = sim->clock.frame_is_counted ? advance(sim, &(Frame){0}) : run_events(sim);
    }
    return status == ORR_OK ? collect(sim, NULL) : status == ORR_FAILED ? sim_fail(sim) : status;
}

orr_status frame_catch_up(orr_sim *sim) {
    bool is_behind = sim->script.needs_init || sim->script.running == RUNNING_ACTION ||
                     events_peek(&sim->events) || sim->input_feed.is_due;
    if (!is_behind) {
        return ORR_OK;
    }
    orr_status status = downloads_capture(sim);
    status = status == ORR_OK ? run_events(sim) : status;
    return status == ORR_FAILED ? sim_fail(sim) : status;
}

orr_status orr_sim_finish(orr_sim *sim) {
    return sim_enter_running(sim, collect, NULL);
}

orr_status orr_sim_flush(orr_sim *sim) {
    return status_of(orr_sim_finish(sim) != ORR_FAILED);
}
