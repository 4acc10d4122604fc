// What every part of a simulation shares: its memory, its messages, and how far it has come.
#pragma once

#include "engine/core/messages.h"

// In the order in which a simulation passes through them. One that is only compiled ends as CHECKED.
typedef enum Lifecycle {
    LIFECYCLE_LOADING,
    LIFECYCLE_LOADED,
    LIFECYCLE_STARTING,
    LIFECYCLE_CHECKED,
    LIFECYCLE_RUNNING
} Lifecycle;

typedef struct Core {
    Heap heap;
    Arena arena; // lasts as long as the simulation
    // What one public call returned may be an argument of the next, so scratch memory lasts for two calls.
    Arena scratch, older_scratch;
    unsigned entry_depth; // how many calls of core_enter are under way
    Messages messages;
    Lifecycle lifecycle;
    bool failed;
} Core;

// For a zeroed core, which must not move afterwards. The limit is in bytes.
void core_init(Core *core, size_t memory_limit);

// Runs `body` as an entry to the library: running out of memory ends in a message and ORR_FAILED. Unless
// `needs` is LIFECYCLE_LOADING, it refuses a simulation that has failed or has not come so far.
orr_status core_enter(Core *core, Lifecycle needs, orr_status (*body)(void *context), void *context);

// Marks the simulation as failed, after its error has been reported. Returns ORR_FAILED.
orr_status core_fail(Core *core);

// What is reported here comes out of orr_sim_next_message.
static inline Diags *core_diags(Core *core) {
    return &core->messages.diags;
}

static inline orr_status status_of(bool succeeded) {
    return succeeded ? ORR_OK : ORR_FAILED;
}
