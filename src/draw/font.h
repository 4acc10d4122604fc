// A font of strokes for ASCII. Capitals are 10 units high, and descenders reach 3 below the baseline.
#pragma once

#include "draw/objects.h"

enum { FONT_FIRST = 32, FONT_TIMES = 127, FONT_MISSING = 128 };

// How far the next letter stands from this one, in the font's units.
float font_advance(uint32_t letter);
// Makes the buffer of strokes that marks.wgsl reads as `font`.
GpuHandle font_create_buffer(GpuOwner *owner);
