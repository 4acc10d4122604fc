// The numbers within a type, as the columns of a table.
#pragma once

#include "data/array.h"

enum { MAX_COLUMNS = 1 << 16 };

typedef struct Column {
    const char *name; // "mass", "position.x", "bins[3]", after the prefix
    uint64_t offset;
    const WgslType *scalar;
} Column;

typedef LIST(Column) Columns;

// Adds a column for each scalar within a value of `type` that lies at byte `offset`, in order. Returns false
// once there would be more than MAX_COLUMNS.
bool columns_add(Arena *arena, const WgslType *type, const char *prefix, uint64_t offset, Columns *columns);
