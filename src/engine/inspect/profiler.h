// Times each dispatch, copy and picture on the GPU. All this does nothing before orr_sim_start_profile.
#pragma once

#include "base/source.h"
#include "orrery/inspect.h"

// The names must be the schema's own strings, since tasks are told apart by their addresses.
typedef struct Task {
    orr_task_kind kind;
    const char *name;
    const char *target; // of a copy
    Span at;
} Task;

// ORR_OK once there is room to time one more command or picture.
orr_status profiler_admit(orr_sim *sim);
// Bracket a task's commands, with no submit between them. A compute task must dispatch something.
void profiler_begin(orr_sim *sim, Task task);
void profiler_end(orr_sim *sim);
// Bracket a task that lies within a render pass of the open one. The second is called if the first returns
// true.
bool profiler_interrupt(orr_sim *sim, Task task);
void profiler_resume(orr_sim *sim);

// ORR_OK once all times so far have arrived.
orr_status profiler_await(orr_sim *sim);
void profiler_release(orr_sim *sim);
