// Bringing a simulation up to date between its frames.
#pragma once

#include "orrery/common.h"

// Records what has been asked for and not yet done: a restart, `init`, actions. Unlike frame_settle, it does
// not wait for the device to do it.
orr_status frame_catch_up(orr_sim *sim);
