// The scalars within a resource, by the names that orr_sim_get takes: "Readback.bins[3]",
// "Bodies[7].place.x".
#pragma once

#include "wgsl/layout.h"

// Adds the path to the scalar at this offset, and returns its type.
const WgslType *place_name(Text *out, const WgslType *type, uint64_t offset);

// Returns false to stop.
typedef bool PlaceVisitor(void *context, const WgslType *scalar, uint64_t offset);
// Visits each scalar in order. Returns false if the visitor did.
bool places_visit(const WgslType *type, uint64_t offset, PlaceVisitor *visit, void *context);

// Whether any float is a NaN or an infinity, and if so where the first lies and which it is.
bool places_find_non_finite(const WgslType *type, const unsigned char *bytes, uint64_t *offset,
                            double *value);
// "NaN", "Infinity" or "-Infinity".
const char *non_finite_name(double value);
