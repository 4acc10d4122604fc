// Writes the host's bytes into a buffer or texture.
#pragma once

#include "engine/compute/compute.h"

// The bytes of a buffer's word or of a texture's row.
uint32_t upload_unit(const SchemaResource *resource);
// Submits all work so far, and then writes. The offset and size are in bytes, and multiples of the unit. The
// bytes are copied at once. Returns false after a fault of the device.
bool upload_write(Compute *compute, const Resource *resource, uint32_t age, uint64_t offset,
                  const void *bytes, size_t size);
// Written bytes wait in host memory until the device takes them, so a long upload pauses while this holds.
bool upload_is_backed_up(Compute *compute);
