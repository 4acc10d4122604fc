// Whether an edit of a schema changes what the simulation computes, or only how it is shown and steered.
#pragma once

#include "lang/portable.h"
#include "orrery/common.h"

// Each names the first such change, with text in `arena`. Both machines must be as they were when loaded.

// Looks in the top-level numbers that compute shaders mention.
LangObstacle edits_to_shader_numbers(Arena *arena, orr_sim *earlier, orr_sim *later);
// Looks in the script, `init`, the clock, compute shaders' entries and resources' settings, and all that they
// lead to. The types and sizes of resources are left to the caller.
LangObstacle edits_to_computation(Arena *arena, orr_sim *earlier, orr_sim *later);
