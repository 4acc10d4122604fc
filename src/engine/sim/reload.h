// Hot reload: a simulation takes over from a running one of an earlier version of its files.
//
// GPU objects are shared, not moved, so the earlier one can go on if this one fails to start.
#pragma once

#include "orrery/common.h"

// Call it once this one has compiled. Carries over the clock, the script's place, the parameters and the
// cameras. Answers ORR_WAITING while the earlier one finishes its frame.
orr_status reload_take_over(orr_sim *sim, orr_sim *earlier);
