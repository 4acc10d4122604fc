// A host of the live loop, on a clock that the test turns by hand.
#pragma once

#include "base/heap.h"
#include "orrery/orrery.h"

#include <jansson.h>

typedef struct Host {
    orr_panel *panel;
    double time;
    double seconds_per_step; // that the clock charges for the simulation's work
    json_t *state;
    const char *const *files; // as FILES makes them, or NULL for the folder `dish`
    orr_sim_desc desc;
} Host;

// Loads the files, for the next frame.
Host *host_open(orr_gpu *gpu, const char *const *files, const orr_sim_desc *desc);
void host_load(Host *host, const char *const *files);
void host_close(Host *host);

orr_stats host_stats(const Host *host);
// Returns how many steps the frame took.
uint64_t host_frame(Host *host, double seconds, const char *commands);
// The commands, and then frames of 1/60 s until any version that they load has started and all results are
// in.
void host_settle(Host *host, const char *commands);

// A new state, valid until the next.
json_t *host_state(Host *host);
// Likewise, one member of its `simulation`.
json_t *host_state_of(Host *host, const char *key);
