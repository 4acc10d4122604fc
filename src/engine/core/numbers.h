// Short lists of numbers: the components of a parameter, of a camera's pose or of a readback's field.
#pragma once

#include "base/arena.h"

typedef LIST(double) Numbers;

// Compares bits, so 0 differs from -0.
bool numbers_equal(Numbers a, Numbers b);
// Adds finite numbers that stand between commas. Returns false if the text is anything else.
bool numbers_parse(Arena *arena, const char *text, Numbers *numbers);
