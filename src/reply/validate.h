// Keeps a reply from replacing a file with a piece of it, and from adding a file that nothing would read.
#pragma once

#include "reply/reading.h"

// Why the code cannot be all of the file `name`, or NULL. `info` is what follows its block's fence.
const char *validate_block(Reading *reading, const char *name, const char *info, const char *code);

// These leave out files that have been taken. The first comes before any shader is taken, and loads the
// schema that remains; the second comes after the last.
void validate_schema(Reading *reading);
void validate_shaders(Reading *reading);
