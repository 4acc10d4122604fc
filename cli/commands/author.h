// The options of `orrery author`, which the program orrery-author carries out.
#pragma once

#include "arguments.h"

extern const Option option_author_out, option_endpoint, option_model, option_key_variable, option_rounds,
    option_auto_review, option_images, option_trial_frames, option_timeout;
