// Whether the bytes that `copy` moves mean the same where they arrive.
#pragma once

#include "engine/compute/compute.h"

// For buffers of one size. Returns false after reporting a number that would arrive as another type, or under
// the name of another field. Padding on either side, and the grouping of the numbers, do not count.
bool copy_types_agree(Compute *compute, const Resource *from, Resource *to, Span at);
