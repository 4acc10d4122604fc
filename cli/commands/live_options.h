// What `orrery` knows of live runs, which the program beside it carries out.
#pragma once

#include "batch/batch.h"

extern const Option option_port, option_no_browser;

// Replaces this process with orrery-live. Returns only after reporting why it could not.
Exit live_hand_over(const Arguments *arguments);
// Returns false after reporting an option that belongs to the other kind of run.
bool live_options_suit(const Arguments *arguments, bool is_live);
