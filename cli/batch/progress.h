// A progress bar on standard error, shown only on a terminal and only once the work has proved slow.
#pragma once

#include "common.h"

typedef struct Progress {
    uint64_t total;
    const char *unit;
    bool on_terminal;
    double started, next_shown; // in seconds
} Progress;

Progress progress_begin(uint64_t total, const char *unit);
void progress_show(Progress *progress, uint64_t done);
// Call it at the end, and before printing anything else.
void progress_erase(void);
