// A font of strokes for ASCII. Capitals are 10 units high, and descenders reach 3 below the baseline.
#pragma once

#include "draw/objects.h"

enum { FONT_FIRST = 32, FONT_TIMES = 127, FONT_MISSING = 128 };

float font_advance(uint32_t letter);
// `font` in marks.wgsl.
GpuHandle font_create_buffer(GpuOwner *owner);
