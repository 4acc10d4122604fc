// A storage buffer or texture seen as an array with axes, as data files see it.
#pragma once

#include "schema/schema.h"

enum { ARRAY_MAX_AXES = 40 };

typedef struct Axis {
    uint64_t count, stride;
} Axis;

typedef struct ArrayShape {
    Axis axes[ARRAY_MAX_AXES];
    size_t rank;
    size_t grid_rank;     // how many of the axes are a grid's: 0, 2 or 3
    const WgslType *item; // a scalar or a struct; NULL for a channel of one byte
} ArrayShape;

ArrayShape array_of_resource(const SchemaResource *resource);
// Vectors, matrices and arrays each make an axis.
ArrayShape array_of_type(const WgslType *type);
// A plain list of floats that is drawn as shapes, with an axis for the shapes and one for their floats.
bool array_of_drawn(const SchemaResource *resource, ArrayShape *shape);

// As Python writes it: (3,) or (64, 3).
const char *array_spell_axes(Arena *arena, const Axis *axes, size_t rank);
// NumPy's letter for a scalar's kind, and its size.
char array_scalar_letter(const WgslType *scalar);
size_t array_scalar_size(const WgslType *scalar);
const char *array_scalar_name(const WgslType *scalar);
// Returns false for a number that the scalar cannot hold. A float may be rounded, but not to infinity.
bool array_store(const WgslType *scalar, void *bytes, double number);
