// Records a few bytes of every copy to a readback, for plots. The readback itself keeps only its latest copy.
//
// The bytes gather in staging buffers, which are fetched together once a frame, so nothing waits for them.
#pragma once

#include "gpu/gpu.h"
#include "orrery/common.h"
#include "schema/schema.h"

// The part of a readback that is recorded. Its offset and size are multiples of 4.
typedef struct Tap {
    const SchemaResource *readback;
    uint64_t offset, size;
    uint32_t id; // of the listener's choosing
} Tap;

// Start one with only its listener set. It lives in the simulation's memory, and its buffers go with the
// others.
typedef struct Tape {
    // Called in order of copying. `time` is that at the end of the copy's step. `bytes` last for the call.
    void (*listener)(void *context, uint32_t tap_id, double time, const unsigned char *bytes);
    void *context;
    LIST(Tap) taps;
    struct TapeBlock *oldest, *newest, *spare;
} Tape;

// For a copy from the buffer `from` that is being recorded now.
void tape_note_copy(orr_sim *sim, GpuHandle from, const SchemaResource *readback);
// Asks for all that has been recorded. Call it just after a submit.
void tape_fetch(orr_sim *sim);
// Hands the listener what has arrived, except from before a restart. Returns whether nothing is left.
bool tape_deliver(orr_sim *sim);
