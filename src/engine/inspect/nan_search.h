// Has the GPU look for NaNs and infinities, and tells where the first one is and what made it.
#pragma once

#include "engine/compute/shaders.h"

// These do nothing unless orr_sim_find_nan has been called.
void scanner_follow_dispatch(orr_sim *sim, const Shader *shader, const Program *program, Span at);
void scanner_follow_copy(orr_sim *sim, const Resource *from, const Resource *to);

// If there is a scanner: ORR_OK once there is room for the scans of one more command.
orr_status scanner_admit(orr_sim *sim);
// ORR_OK once all scans so far have come back clean.
orr_status scanner_await(orr_sim *sim);
