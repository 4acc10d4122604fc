// Streams data files into the resources that start from them.
#pragma once

#include "engine/compute/compute.h"

// Opens and checks each file that the schema names. Returns false after reporting all that do not fit.
bool inputs_open(Compute *compute);
void inputs_close(Compute *compute);
// Takes `input` as the resource's file, and leaves in it the one that the caller is to close. Returns false,
// with nothing changed, after reporting why it does not fit.
bool input_exchange(Compute *compute, Resource *resource, Input *input);
void input_close(const Input *input);

// Has the next inputs_feed send the file, for a resource that has just been created or cleared.
void input_make_due(Compute *compute, Input *input);
// Sends a piece at a time. ORR_OK once every due file is on the device, in every state of its resource.
orr_status inputs_feed(Compute *compute);
