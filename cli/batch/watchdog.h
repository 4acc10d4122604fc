// Ends the program when a shader never does. No driver can cancel one, and not all of them time out.
#pragma once

#include "arguments.h"

extern const Option option_patience;

// Call it once. It watches until the program ends.
void watchdog_start(const Arguments *arguments);
// Brackets each call that may wait for the device.
void watchdog_enter(void);
void watchdog_leave(void);
