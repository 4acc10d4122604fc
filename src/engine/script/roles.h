// Names for what the engine holds of a script, by which a checkpoint finds each thing again whatever the
// order in which the schema is read. Checkpoints hold these names, so they must stay as they are.
#pragma once

#include "lang/portable.h"
#include "orrery/common.h"

// Valid as long as `arena` and the simulation.
LangNamed script_named(orr_sim *sim, Arena *arena);
