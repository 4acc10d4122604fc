// The shaders that look for NaNs and infinities.
#pragma once

#include "schema/schema.h"

// WGSL, in `arena`, for data laid out as this buffer, texture or readback is. NULL if that has no floats.
const char *nan_shader_code(Arena *arena, const SchemaResource *resource);
// How many words or texels that shader goes through.
uint64_t nan_shader_item_count(const SchemaResource *resource);
// Adds the name of what that shader found at `place`, which counts a buffer's half-words or a texture's
// channels: "`Heat[130].flow.x`, the cell at x 2, y 1".
void nan_shader_name_find(Text *out, const SchemaResource *resource, uint32_t place);
