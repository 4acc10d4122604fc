// The scalars within a resource, by the names that orr_sim_get takes: "Readback.bins[3]",
// "Bodies[7].place.x".
#pragma once

#include "wgsl/layout.h"

// Adds the path to the scalar at this byte offset, and returns its type.
const WgslType *scalar_path(Text *out, const WgslType *type, uint64_t offset);

// Returns false to stop.
typedef bool ScalarVisitor(void *context, const WgslType *scalar, uint64_t offset);
// Visits each scalar in order, with its byte offset from `offset` on. Returns false if the visitor did.
bool scalars_visit(const WgslType *type, uint64_t offset, ScalarVisitor *visit, void *context);

// Whether any float is a NaN or an infinity, and if so where the first lies and which it is.
bool scalars_find_non_finite(const WgslType *type, const unsigned char *bytes, uint64_t *offset,
                             double *value);
// "NaN", "Infinity" or "-Infinity".
const char *non_finite_name(double value);
