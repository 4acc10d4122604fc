// The engine's own state as JSON, by name: its clock, cameras and what was set from outside.
#pragma once

#include "io/checkpoint/checkpoint.h"

// Writes the state as one object. The simulation must have no work under way.
void checkpoint_write_state(orr_sim *sim, JsonWriter *json);
// Restores that state, once the script's is in place. A parameter or seed that this run was given overrides
// the saved one if it differs from what the saved run was given. False if the state is damaged.
bool checkpoint_restore_state(orr_sim *sim, const json_t *state);

// format_1.c. Restores the script and the readbacks from the state section of format 1, and gives
// the checkpoint the rest as its `state`. False if the section does not fit this schema.
bool checkpoint_migrate_1(orr_sim *sim, orr_checkpoint *checkpoint, const char *section);
