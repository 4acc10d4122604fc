// Checks and runs what the model wrote, in another process, so that an endless shader costs only that trial.
#pragma once

#include "arguments.h"

#define TRIAL_PICTURE "thumbnail.png"

typedef struct Trial {
    bool is_clean;
    // For the model: what went wrong, or else the labels and any warnings. The caller frees it.
    char *report;
} Trial;

// How many frames a trial runs, as it is written on a command line.
const char *trial_frames(const Arguments *arguments);

// Checks and runs the simulation in `folder`. With `should_draw`, leaves TRIAL_PICTURE there.
Trial trial_run(const Arguments *arguments, const char *folder, bool should_draw);
