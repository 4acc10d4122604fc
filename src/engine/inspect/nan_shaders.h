// The shaders that look for NaNs and infinities.
#pragma once

#include "schema/schema.h"

// For data laid out as this buffer, texture or readback is. NULL if that has no floats.
const char *scan_code(Arena *arena, const SchemaResource *resource);
// How many words or texels that shader goes through.
uint64_t scan_item_count(const SchemaResource *resource);
// Adds the name of one of that shader's places: "`Heat[130].flow.x`, the cell at x 2, y 1".
void scan_name_place(Text *out, const SchemaResource *resource, uint32_t place);
