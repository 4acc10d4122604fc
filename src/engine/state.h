// All of a running simulation but the contents of its storage buffers and textures, as bytes.
// docs/formats.md gives their layout, which checkpoints hold.
#pragma once

#include "base/text.h"
#include "orrery/common.h"

// Finishes a frame that is under way, and what has been asked for since. ORR_OK once nothing is pending.
orr_status frame_settle(orr_sim *sim);

// Of a settled simulation.
void state_save(orr_sim *sim, Text *out);
// Into one that has been started and has not yet run. A parameter or seed that it was given overrides the
// saved one if it differs from what the saved run was given. Returns why the bytes do not fit, or NULL; a
// simulation that has refused damaged bytes is fit only to be destroyed.
const char *state_restore(orr_sim *sim, const void *bytes, size_t size);
