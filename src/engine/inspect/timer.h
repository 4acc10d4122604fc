// A set of timestamps, two for each pass, and their way back to the host.
#pragma once

#include "gpu/commands.h"

typedef struct PassTicks {
    uint64_t begin, end;
} PassTicks;

// One that is all zero can be released too.
typedef struct Timer {
    Gpu *gpu;
    GpuHandle shader, pipeline, timestamps, ticks, staging;
    uint32_t passes; // so far
    bool is_reading;
} Timer;

// For a device that has timestamps, and at most 2048 passes.
Timer timer_make(Gpu *gpu, uint32_t most_passes);
void timer_release(Timer *timer);

// Each returns the pass's number. A pass must follow timer_next_pass, or its ticks never come.
uint32_t timer_next_pass(Timer *timer, GpuCommands *commands);
// Timestamps belong to passes, so a mark between other commands is a pass that does nothing.
uint32_t timer_mark(Timer *timer, GpuCommands *commands);

// Submits `commands`, and asks for the ticks of the passes so far. They arrive in `staging`.
void timer_fetch(Timer *timer, GpuCommands *commands);
// Gives the staging buffer back once the ticks have been read, and counts passes from 0 again.
void timer_rewind(Timer *timer);
// The seconds between two ticks. 0 if they run backwards, as they may when the device's clock is reset.
double timer_seconds(const Timer *timer, uint64_t from, uint64_t to);
