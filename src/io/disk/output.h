// What the writers need of an output beyond the public API.
#pragma once

#include "orrery/files.h"

// Where a regular file stands until it is committed, for another program to write it.
const char *output_present_path(const orr_output *output);
// Has the commit leave the older file alone, and put this one beside it, with a few letters more in its name.
void output_divert(orr_output *output, const char *ending);

// A device, a pipe or standard output: it can only be added to, and nothing belongs beside it.
bool path_is_stream(const char *path);
// Opens such a stream to add to it. NULL with errno set.
FILE *output_open_directly(const char *path);
