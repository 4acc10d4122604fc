// A progress bar on standard error, shown only on a terminal and only once the work has proved slow.
#pragma once

#include "common.h"

typedef struct Progress {
    uint64_t total;
    const char *unit;
    bool on_terminal;
    double started, next_shown; // in seconds
    uint64_t done;
} Progress;

// Starts timing `total` pieces of work, which the bar calls `unit`.
Progress progress_begin(uint64_t total, const char *unit);
void progress_show(Progress *progress, uint64_t done);
// Until it is called with NULL, any other progress is shown as a part of this one's next step.
void progress_enclose(Progress *progress);
void progress_end(void);
// Takes the bar off the terminal. Call it before printing anything else.
void progress_erase(void);
