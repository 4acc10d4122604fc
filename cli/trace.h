// A trace in Chrome's JSON format, which Perfetto opens. It goes to its file as it is made.
#pragma once

#include "common.h"

enum { TRACE_MAX_TASKS = 1000000 };

typedef struct Trace {
    orr_output *output;
    uint64_t tasks;    // that it has been given, of which it holds the first TRACE_MAX_TASKS
    double host_start; // of the first
    int64_t gpu_end;   // of the latest, in nanoseconds
} Trace;

const char *task_kind_name(orr_task_kind kind);

// These two return false and set errno if the file cannot be written.
bool trace_open(Trace *trace, const char *path, const char *title);
bool trace_commit(Trace *trace);
// Writes a task's slices on the GPU's track and on the host's.
void trace_add(Trace *trace, const orr_task *task);
