// Brings a simulation up to date between its frames. After ORR_WAITING, make the call again.
#pragma once

#include "orrery/common.h"

// Records what has been asked for and not yet done: a restart, `init`, actions. It does not wait for the
// device to do it.
orr_status frame_catch_up(orr_sim *sim);
// Finishes a frame that is under way, and what has been asked for since. ORR_OK once the device has done it
// all, and every readback has arrived.
orr_status frame_settle(orr_sim *sim);
