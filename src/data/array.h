// A storage buffer or texture seen as an array with axes, as data files see it.
#pragma once

#include "schema/schema.h"

enum { ARRAY_MAX_AXES = 40 };

// One axis of an array: how many items lie along it, and how many bytes apart.
typedef struct Axis {
    uint64_t count, stride;
} Axis;

typedef struct ArrayShape {
    Axis axes[ARRAY_MAX_AXES];
    size_t rank;
    size_t grid_rank;     // how many of the axes are a grid's: 0, 2 or 3
    const WgslType *item; // a scalar or a struct; NULL for a channel of one byte
} ArrayShape;

// The shape of one state of a storage buffer or texture.
ArrayShape array_of_resource(const SchemaResource *resource);
// The shape of one value of the type. Vectors, matrices and arrays add axes.
ArrayShape array_of_type(const WgslType *type);
// For a plain list of floats that is drawn as shapes: gives it an axis for the shapes and one for their
// floats. False for any other resource.
bool array_of_drawn(const SchemaResource *resource, ArrayShape *shape);

// Spells a shape as Python does, (3,) or (64, 3), in the arena.
const char *array_spell_axes(Arena *arena, const Axis *axes, size_t rank);
// NumPy's letter for a scalar's kind, such as 'f'. In these three, NULL stands for a channel of one byte.
char array_scalar_letter(const WgslType *scalar);
size_t array_scalar_size(const WgslType *scalar);
const char *array_scalar_name(const WgslType *scalar);
// Writes `number` at `bytes` as that scalar. Returns false if it cannot hold it: a float may be rounded, but
// not to infinity.
bool array_store(const WgslType *scalar, void *bytes, double number);
