// Readbacks and parameters as numbers and text.
#pragma once

#include "base/json_writer.h"
#include "engine/parameters/parameters.h"

// The field's scalars in order, as they last arrived, in scratch memory.
Numbers values_of_field(orr_sim *sim, const SchemaField *field);
// The number as text, with the control's decimals and notation, and never as minus zero. In scratch memory.
const char *values_rounded(orr_sim *sim, const SchemaControl *control, double number);
// Adds the member "Owner.key" to the open object, with the parameter's value in its own shape.
void values_write_parameter(const orr_sim *sim, const SchemaParameter *parameter, JsonWriter *json);
// What the label shows, in scratch memory. Empty until its readback has arrived.
const char *values_label_text(orr_sim *sim, const SchemaControl *label);
