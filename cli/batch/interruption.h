// Lets Ctrl-C and SIGTERM end a batch run after its present frame. A later Ctrl-C ends it at once.
#pragma once

#include <stdbool.h>

void interruption_catch(void);
bool interruption_has_come(void);
