// Readbacks and parameters as numbers and text.
#pragma once

#include "engine/parameters.h"

// The field's scalars in order, as they last arrived, in scratch memory.
Numbers values_of_field(orr_sim *sim, const SchemaField *field);
// Empty until the label's readback has arrived.
const char *values_label_text(orr_sim *sim, const SchemaControl *label);
