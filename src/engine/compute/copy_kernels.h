// A script's copies and clears of storage buffers. The device's own commands for them end the compute pass,
// which costs as much as five small dispatches, so a kernel does the small ones.
#pragma once

#include "base/map.h"
#include "gpu/owner.h"
#include "orrery/common.h"

typedef struct Mover {
    GpuKernel clear, copy; // compiled when first needed
    Map groups;            // by their buffers; they go when the shaders' groups do
} Mover;

// Fills the whole of `to`, with zeros if `from` is 0.
void mover_record(orr_sim *sim, GpuHandle from, GpuHandle to, uint64_t size);
