// Looks for infinities and NaNs in a resource's bytes as they stream past, at about the speed of memory.
#pragma once

#include "schema/schema.h"

// The worst kind of number that was found, in order from better to worse.
typedef enum Finiteness { ALL_FINITE, HAS_INFINITY, HAS_NAN } Finiteness;

// The worse of `so_far` and what a piece of the resource holds. The piece begins at byte `offset`, and cuts
// no scalar.
Finiteness finiteness_of(const SchemaResource *resource, uint64_t offset, const uint8_t *piece, size_t size,
                         Finiteness so_far);
