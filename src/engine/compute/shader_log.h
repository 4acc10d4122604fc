// Carries the lines of shaders' print and assert to the host.
#pragma once

#include "engine/compute/shaders.h"

GpuHandle shader_log_buffer(orr_sim *sim, Shader *shader);
// Fetches what has been written. ORR_OK once all of it has been told; a failed assert fails the simulation.
orr_status shader_logs_await(orr_sim *sim);
