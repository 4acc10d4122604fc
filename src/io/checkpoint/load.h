// Loads a simulation's schema the way the run that saved a checkpoint loaded it.
#pragma once

#include "io/checkpoint/checkpoint.h"

// The schema alone, with the checkpoint's top-level numbers and the seed with which its top level ran. It is
// read from `files`, or if NULL from the checkpoint, which must then outlast it. NULL only when out of
// memory.
orr_sim *checkpoint_load_schema(orr_checkpoint *checkpoint, const orr_files *files);
// The seed with which the saved run's top level ran.
uint32_t checkpoint_first_seed(const orr_checkpoint *checkpoint);
