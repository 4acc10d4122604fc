// Turns a translated shader into the device's objects: a module, layouts and a pipeline.
#pragma once

#include "engine/compute/compute.h"

// Starts compiling, unless the pipeline exists. Returns false after reporting a limit of the device that the
// shader is past.
bool pipeline_create(Compute *compute, Shader *shader, Program *program, GpuCull cull);
// ORR_WAITING while it compiles. If the device refuses it, that is reported at the author's own text.
orr_status pipeline_status(Compute *compute, const Shader *shader, const Program *program);
