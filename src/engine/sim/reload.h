// Hot reload: a simulation takes over from a running one of an earlier version of its files.
//
// GPU objects are shared, not moved, so the earlier one can go on if this one fails to start.
#pragma once

#include "engine/compute/shaders.h"

// The earlier one's resource that can serve as this one, or NULL.
const Resource *replace_find_resource(const orr_sim *earlier, const Resource *resource);
// The earlier one's program whose objects can serve for this one, or NULL.
const Shader *replace_find_shader(const orr_sim *earlier, const Shader *shader);
const Program *replace_find_program(const orr_sim *earlier, const Shader *shader, const Program *program);

// Once this one has compiled: carries over the clock, the script's place, the values and the cameras.
orr_status replace_take_over(orr_sim *sim, orr_sim *earlier);
