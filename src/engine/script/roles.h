// Names for what the engine holds of a script, by which a checkpoint finds each thing again whatever the
// order in which the schema is read. Checkpoints hold these names, so they must stay as they are.
#pragma once

#include "engine/script/script.h"
#include "lang/portable.h"

// Valid as long as `arena` and the simulation.
LangNamed script_named(Script *script, Arena *arena);
