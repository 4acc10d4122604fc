// Gives a shader its resources: bind groups from a cache, and uniform values from the ring.
#pragma once

#include "engine/compute/shaders.h"

// Sets `shader->bound` to the schema's own bindings.
void bind_defaults(orr_sim *sim, Shader *shader);
// Whether a binding can take `replacement` in place of its own resource.
bool bind_check_override(const SchemaBinding *binding, const SchemaResource *replacement, Span at,
                         Diags *diags);
// The most that binding `shader->bound` can add to the ring.
uint32_t bind_ring_bytes(const orr_sim *sim, const Shader *shader, const Program *program);

// Records the groups for `shader->bound`, with room reserved in the ring. `builtins` is a buffer that holds
// the uniform `orrery` in place of the ring, or 0. Returns false after reporting an error at `at`.
bool bind_groups(orr_sim *sim, Shader *shader, Program *program, GpuHandle builtins, Span at);
// Lets go of all bind groups if there are very many. Call it between commands. False after a fault of the
// device.
bool bind_make_room(orr_sim *sim);
