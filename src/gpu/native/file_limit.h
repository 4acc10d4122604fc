// Keeps Mesa's CPU driver within `ulimit -f`. The driver holds all its memory in one file, does not notice
// when that fails to grow, and then faults on using the memory.
#pragma once

#include "gpu/native/native.h"

// Notes the limit as the device opens, and is false if that leaves no room to open it. A limit that is
// lowered later does not take away what the file already has.
bool file_limit_open(Gpu *gpu);
// False if so many more bytes are sure to pass the limit. The driver's overhead can only be guessed.
bool file_limit_allows(const Gpu *gpu, uint64_t size, Failure *failure);
