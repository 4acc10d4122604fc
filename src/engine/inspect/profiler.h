// An observer that times each dispatch, copy and picture on the GPU.
#pragma once

#include "engine/compute/compute.h"
#include "engine/script/clock.h"

typedef struct Profiler Profiler;

// Starts timing, on a device that has timestamps. It lasts as long as the simulation.
Profiler *profiler_create(Compute *compute, const Clock *clock);
// Sets the host's clock, and the function that is told of each task.
void profiler_configure(Profiler *profiler, orr_profile_desc desc);
// ORR_OK once all times so far have arrived.
orr_status profiler_await(Profiler *profiler);
// The sums of those that have, valid until the next command is recorded.
orr_profile profiler_totals(const Profiler *profiler);
// Releases all that it has on the device.
void profiler_release(Profiler *profiler);
