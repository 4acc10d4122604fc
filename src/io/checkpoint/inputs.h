// The files that fill resources at a restart, which a checkpoint keeps so that a resumed run restarts alike.
#pragma once

#include "engine/compute/resources.h"
#include "io/checkpoint/checkpoint.h"

// Lists a resource's input, under `section` unless it can no longer be read. Returns whether it can.
bool checkpoint_write_input(JsonWriter *json, const Resource *resource, size_t section);
// Gives the simulation the saved run's inputs. False after setting the checkpoint's error and `mend`, or
// after reporting a file that does not fit.
bool checkpoint_restore_inputs(orr_sim *sim, orr_checkpoint *checkpoint, const char **mend);

// Reads the whole of a data file, and writes it to `copy` unless that is NULL. Uses no heap. Returns false
// with errno set.
bool data_sum(const orr_data *data, FILE *copy, uint32_t *sum);
