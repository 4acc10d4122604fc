// Taking over all of a run but the contents of its storage buffers and textures: from an earlier simulation
// in a hot reload, or from a checkpoint.
#pragma once

#include "base/text.h"
#include "engine/parameters/parameters.h"

// Finishes a frame that is under way, and what has been asked for since. ORR_OK once nothing is pending.
orr_status frame_settle(orr_sim *sim);

// Drops `init` and the other events of a fresh start.
void state_skip_start(orr_sim *sim);
// `saved` is what the other run had been given, if anything. A value that this one was given overrides the
// other run's state only if it differs from that.
void state_take_choice(orr_sim *sim, const SchemaParameter *parameter, Numbers saved);

// Of a settled simulation. The bytes are for this process only.
void state_save(orr_sim *sim, Text *out);
// Into one that has been started and has not yet run. A parameter or seed that it was given overrides the
// saved one if it differs from what the saved run was given. Returns why the bytes do not fit, or NULL; a
// simulation that has refused damaged bytes is fit only to be destroyed.
const char *state_restore(orr_sim *sim, const void *bytes, size_t size);
