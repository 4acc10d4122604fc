// Does a sweep's runs on one device, each exactly as `orrery run` would.
#pragma once

#include "session.h"

extern const Option option_vary, option_table;

// Start one as (Runner){.arguments = arguments}. Whatever returns false has reported why.
typedef struct Runner {
    const Arguments *arguments;
    Session model;
    orr_sweep *sweep;
    orr_gpu *gpu;
    orr_sim *earlier; // whose pipelines the next run takes
    json_t *warned;   // the places that a load has warned of, as keys
} Runner;

bool runner_usage_is_right(const Arguments *arguments);
// Loads the simulation and checks all that can be checked without a device.
bool runner_open(Runner *runner);
// Opens the device, or a new one if a run has lost it.
bool runner_ready(Runner *runner);
// Does one run, and returns its row whether it failed or not. Valid until the next call.
const char *runner_run(Runner *runner, uint64_t run);
void runner_close(Runner *runner);
