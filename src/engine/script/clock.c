#include "engine/script/clock.h"

#include <math.h>
#include <string.h>

// Three frames of a third of a step make a whole one, despite rounding.
#define STEP_TOLERANCE 1e-6

double clock_time(const Clock *clock) {
    // Dividing by the rate gives exactly k/60, which k times 1/60 does not always.
    return clock->ticks ? clock->base + (double)clock->ticks / (1 / clock->tick) : clock->base;
}

double clock_default_seconds(const ClockSettings *settings) {
    return settings->step > 0 ? settings->step : 1.0 / 60;
}

bool clock_count_frame(Clock *clock, const ClockSettings *settings, double seconds) {
    clock->elapsed += seconds;
    double simulated = settings->paused ? 0 : seconds * settings->speed;
    if (!(settings->step > 0)) {
        clock->step_length = simulated;
        clock->steps_due = simulated > 0;
        return isfinite(simulated);
    }
    clock->owed += simulated / settings->step;
    double due = floor(clock->owed + STEP_TOLERANCE);
    clock->owed = isfinite(due) ? clock->owed - due : 0;
    clock->step_length = settings->step;
    clock->steps_due =
        (uint64_t)fmax(0, fmin(due, clock->is_live ? settings->max_steps : MAX_STEPS_IN_FRAME));
    return clock->is_live || due <= MAX_STEPS_IN_FRAME;
}

void clock_finish_step(Clock *clock) {
    if (clock->step_length != clock->tick) {
        clock->base = clock_time(clock);
        clock->tick = clock->step_length;
        clock->ticks = 0;
    }
    clock->ticks++;
    clock->steps++;
    clock->has_stepped = true;
    clock->steps_due--;
}

void clock_rewind(Clock *clock) {
    clock->base = clock->owed = 0;
    clock->ticks = clock->steps = 0;
    clock->rewinds++;
}

bool clock_is_pause_parameter(const Schema *schema, const SchemaParameter *parameter) {
    return parameter->object == schema->clock && !strcmp(parameter->key, "paused");
}
