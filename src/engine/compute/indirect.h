// Dispatch sizes that a shader computed. A device silently skips an indirect dispatch that is too large, so a
// small kernel folds the size first.
#pragma once

#include "engine/compute/batch.h"

enum { INDIRECT_COUNTS_OFFSET = sizeof(WgslBuiltins) };

// Records that kernel, with room for the builtins reserved in the ring. Returns the buffer that it fills: the
// builtins with the logical size, then the physical one.
GpuHandle indirect_prepare(orr_sim *sim, GpuHandle counts);
// Takes over the pipeline that does this, if the other simulation has one.
void indirect_reuse(orr_sim *sim, const orr_sim *spent);
