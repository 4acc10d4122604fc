// A script's copies and clears of storage buffers. The device's own commands for them end the compute pass,
// which costs as much as five small dispatches, so a kernel does the small ones.
#pragma once

#include "engine/compute/compute.h"

// Records a command that fills all `size` bytes of `to`: from `from`, or with zeros if that is 0.
void copy_kernels_record(Compute *compute, GpuHandle from, GpuHandle to, uint64_t size);
