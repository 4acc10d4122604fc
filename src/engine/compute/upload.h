// The host's bytes into a resource.
#pragma once

#include "engine/compute/resources.h"

// The bytes of a buffer's word or of a texture's row.
uint32_t upload_unit(const SchemaResource *resource);
// Whole units, after all work so far. False after a fault of the device.
bool upload_write(orr_sim *sim, const Resource *resource, uint32_t age, uint64_t offset, const void *bytes,
                  size_t size);
// Written bytes wait in host memory until the device takes them, so a long upload pauses while this holds.
bool upload_is_backed_up(orr_sim *sim);
