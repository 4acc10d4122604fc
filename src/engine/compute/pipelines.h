// A translated shader as the device's objects.
#pragma once

#include "engine/compute/shaders.h"

// Returns false after reporting a limit of the device that the shader is past.
bool pipeline_create(orr_sim *sim, Shader *shader, Program *program, GpuCull cull);
// Reports the device's refusal at the author's own text.
orr_status pipeline_status(orr_sim *sim, const Shader *shader, const Program *program);
