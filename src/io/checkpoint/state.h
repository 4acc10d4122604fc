// The engine's own state as JSON, by name: its clock, cameras and what was set from outside.
#pragma once

#include "io/checkpoint/checkpoint.h"

// Of a settled simulation.
void checkpoint_write_state(orr_sim *sim, JsonWriter *json);
// Once the script's state is in place. A parameter or seed that this run was given overrides the saved one if
// it differs from what the saved run was given. False if the state is damaged.
bool checkpoint_restore_state(orr_sim *sim, const json_t *state);

// format_1.c. Restores the script and the readbacks from the state section of format 1, and gives
// the checkpoint the rest as its `state`. False if the section does not fit this schema.
bool checkpoint_migrate_1(orr_sim *sim, orr_checkpoint *checkpoint, const char *section);
