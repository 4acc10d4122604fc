// The ways of going back to time 0.
#pragma once

#include "orrery/sim.h"

// Prepares the first step, for a script and resources that are as they were when created.
void restart_begin(orr_sim *sim);
// Starts the script and the clock again, keeping the contents of resources and variables.
void restart_rewind(orr_sim *sim);
// Starts as if loaded anew, with the parameters that were set from outside.
void restart_whole(orr_sim *sim, bool keep_paused);
