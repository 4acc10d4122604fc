// Adds up the GPU's own time over stretches of commands, without ever waiting for it.
#pragma once

#include "engine/inspect/timer.h"

// Start one as (Stopwatch){.gpu = gpu}.
typedef struct Stopwatch {
    Gpu *gpu;
    Timer timer;
    bool is_running;
} Stopwatch;

void stopwatch_release(Stopwatch *watch);
// Does nothing on a device without timestamps, or while the last result is still on its way.
void stopwatch_start(Stopwatch *watch);
// Begins or ends a stretch, if it is running.
void stopwatch_mark(Stopwatch *watch, GpuCommands *commands);
// Submits `commands`, and asks for the result.
void stopwatch_stop(Stopwatch *watch, GpuCommands *commands);
// Gives the sum of the stretches, and true, once for each result that has arrived.
bool stopwatch_read(Stopwatch *watch, double *seconds);
