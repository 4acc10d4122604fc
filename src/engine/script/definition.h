// What a simulation was loaded from. It lasts as long as the simulation.
#pragma once

#include "base/source.h"
#include "base/text.h"
#include "orrery/sim.h"

typedef struct Definition {
    orr_sim_desc desc;                     // a copy, without the files
    LIST(const char *) parameter_settings; // those of its settings that name parameters
    const char *set_constants;             // those that name constants: "A=1, B=2", in the schema's order
    const Source *source;                  // the schema's text
    Text first_state;                      // a snapshot of the script's machine as loaded, for restarts
} Definition;
