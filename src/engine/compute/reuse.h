// Finds what an earlier version of a simulation has on the device that a new one can share. What these
// return belongs to `earlier`.
#pragma once

#include "engine/compute/compute.h"

// Whether two types have the same layout and field names. Either may be NULL.
bool reuse_same_type(const WgslType *a, const WgslType *b);
// The earlier resource of the same name and kind, or NULL.
const Resource *reuse_namesake(const Compute *earlier, const Resource *resource);

// For these, `earlier` may be NULL.
// The earlier resource that can serve as this one, or NULL.
const Resource *reuse_find_resource(const Compute *earlier, const Resource *resource);
// The earlier shader of the same id, or NULL.
const Shader *reuse_find_shader(const Compute *earlier, const Shader *shader);
// The earlier program whose module, layouts and pipelines can serve for this one, or NULL.
const Program *reuse_find_program(const Compute *earlier, const Shader *shader, const Program *program);
