// Helps a simulation that has just started to go on from another run: the earlier one of a hot reload, or
// the one in a checkpoint.
#pragma once

#include "engine/parameters/parameters.h"

// Drops `init` and the other events of a fresh start.
void state_skip_start(orr_sim *sim);
// `saved` is what the other run had been given, if anything. A value that this one was given overrides the
// other run's state only if it differs from that.
void state_take_choice(orr_sim *sim, const SchemaParameter *parameter, Numbers saved);
