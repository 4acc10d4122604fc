// Results on their way from the device to the script and the labels.
//
// A copy goes into a staging buffer at its place in the program, and counts from the end of that step. The
// buffer is fetched only when someone wants it, so a copy that nobody reads costs no trip to the host.
#pragma once

#include "gpu/gpu.h"
#include "orrery/common.h"

typedef struct Resource Resource;

// One being filled, one sealed, and a few being fetched.
enum { READBACK_SLOTS = 6 };

typedef enum SlotState { SLOT_FREE, SLOT_FILLING, SLOT_SEALED, SLOT_FETCHING } SlotState;

typedef struct ReadbackSlot {
    GpuHandle staging;
    SlotState state;
    uint64_t number; // of the seal that it holds
    double time;     // at the end of the step that filled it
} ReadbackSlot;

typedef struct Readback {
    unsigned char *bytes; // what has arrived
    ReadbackSlot slots[READBACK_SLOTS];
    uint64_t sealed, arrived; // numbers of seals
    double time;              // of the one that has arrived
    bool has_value;
    bool is_awaited;        // the script read the last copy, so the next is fetched without being asked for
    uint64_t series_offset; // in a row of the time series
    bool is_in_series;      // that row holds a copy
} Readback;

void readback_describe(orr_sim *sim, Resource *resource);
// The staging buffer for a copy made now.
GpuHandle readback_fill(orr_sim *sim, Resource *resource);
// Back to zero, forgetting copies that are under way.
void readback_clear(Resource *resource);

// At the end of a step. Returns false after a fault of the device.
bool readbacks_seal(orr_sim *sim);
// ORR_OK once `bytes` holds the last sealed copy; until then, hastens it.
orr_status readback_await(orr_sim *sim, Resource *resource);
orr_status readbacks_await(orr_sim *sim);
