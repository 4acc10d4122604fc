// Runs a compute shader, at any size.
#pragma once

#include "engine/compute/shaders.h"

typedef struct Launch {
    Shader *shader; // with its `bound` set
    Span at;
    bool has_size, counts_threads;
    uint32_t size[3];
    uint32_t spares[3]; // once it counts workgroups: the invocations that only fill up the last of each axis
    const Resource *indirect;
} Launch;

// As the schema has it; resets the shader's `bound`.
Launch launch_default(orr_sim *sim, Shader *shader, Span at);
// Turns a size in threads into one in workgroups. Returns false after reporting one that is too large.
bool launch_count_workgroups(Launch *launch, Diags *diags);
// The quickest translation that can run it, once it counts workgroups.
WgslSizing launch_sizing(const Launch *launch);

// Has done nothing if it answers ORR_WAITING.
orr_status dispatch(orr_sim *sim, Launch *launch);
