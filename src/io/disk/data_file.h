// Data files on disk, as the engine reads them.
#pragma once

#include "orrery/sim.h"

// Fills in `data` to read a regular file, whose descriptor it takes over. Returns the problem, or NULL.
const char *data_file_open(int descriptor, orr_data *data);
// The descriptor of a file that was opened here, or -1 for data from anywhere else.
int data_file_descriptor(const orr_data *data);
