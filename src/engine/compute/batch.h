// Gathers commands and uniform values, and sends them off often enough that the GPU works while more are
// made.
#pragma once

#include "gpu/commands.h"
#include "orrery/common.h"
#include "wgsl/wgsl.h"

// Where a value lies in the ring of uniforms. All zero is nowhere.
typedef struct RingPlace {
    uint64_t lap;
    uint32_t offset;
} RingPlace;

typedef struct Batch {
    GpuCommands commands;
    uint32_t gathered; // dispatches and copies since the last submit
    uint64_t submits;
    Span last_at; // of the latest command, which a fault of the device is laid to

    GpuHandle ring;
    unsigned char *ring_bytes;
    uint32_t ring_size, ring_alignment;
    uint32_t ring_head, ring_sent;
    uint64_t lap;
    bool has_new_values; // in this lap

    WgslBuiltins builtins; // as they last went into the ring
    RingPlace builtins_place;
} Batch;

void batch_create(orr_sim *sim);

// Call before recording a command. ORR_WAITING while the host is too far ahead of the device.
orr_status batch_admit(orr_sim *sim, Span at);
// Returns false after reporting a fault of the device.
bool batch_submit(orr_sim *sim);
// Submits, and lets a next round that differs only in its uniform values repeat the commands word for word.
bool batch_end_round(orr_sim *sim);
bool batch_check_device(orr_sim *sim);
// The bytes of a staging buffer that is no longer pending, or NULL after reporting why they did not come.
const void *batch_fetched(orr_sim *sim, GpuHandle staging);

// What a value takes up in the ring.
uint32_t batch_ring_bytes(const Batch *batch, uint64_t size);
// Makes sure that so many bytes can be placed with no submit between them.
bool batch_reserve(orr_sim *sim, uint32_t bytes);
// The value's offset in the ring. It is copied there unless `place` is still good.
uint32_t batch_place(Batch *batch, RingPlace *place, const void *bytes, size_t size);
// Likewise, where only the words in the mask matter.
uint32_t batch_place_builtins(Batch *batch, const WgslBuiltins *builtins, uint32_t words_read);
