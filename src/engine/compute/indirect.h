// Dispatch sizes that a shader computed. A device silently skips an indirect dispatch that is too large along
// an axis, so a small kernel first folds the size into two axes that fit.
#pragma once

#include "engine/compute/compute.h"

// In bytes: where the folded size lies in the buffer from indirect_prepare.
enum { INDIRECT_COUNTS_OFFSET = sizeof(WgslBuiltins) };

// Records that kernel; the caller has reserved room for the built-ins in the ring. Returns the buffer that it
// fills, with the built-ins and then the folded size. The next indirect launch overwrites it.
GpuHandle indirect_prepare(Compute *compute, GpuHandle counts);
// Shares that kernel's pipeline, if `spent` has compiled it.
void indirect_reuse(Compute *compute, const Compute *spent);
