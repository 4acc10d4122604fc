// A resource seen as a VTK data set: an image, or points with cells.
#pragma once

#include "data/columns.h"

typedef enum VtkRole { VTK_POINT_DATA, VTK_CELL_DATA, VTK_POINTS } VtkRole;

typedef struct VtkArray {
    const char *name;
    VtkRole role;
    const WgslType *scalar; // NULL for a byte
    Columns columns;        // within one item
    size_t padding;         // zeros after them, since VTK's vectors have three components
} VtkArray;

typedef struct VtkLayout {
    bool is_image;
    uint64_t item_count, item_size;
    unsigned points_in_item, points_in_cell;
    LIST(VtkArray) arrays;
} VtkLayout;

// Lays out a resource, in the arena. Returns false after reporting that it is neither a grid nor a set of
// positions.
bool vtk_layout(Arena *arena, const SchemaResource *resource, VtkLayout *layout, Diags *diags);
