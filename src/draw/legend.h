// Axes and colour bars, drawn over the finished picture.
#pragma once

#include "draw/grid.h"

typedef struct Legend Legend;

// Pixels kept free round a grid.
typedef struct Margins {
    uint32_t left, top, right, bottom;
} Margins;

Margins legend_margins(const SchemaLayer *grid, bool has_axes, const PaintScene *scene);

// NULL if the canvas has neither.
Legend *legend_create(ObjectPool *pool, const SchemaCanvas *canvas, const Grids *grids);
// After the grids have been painted.
void legend_draw(Legend *legend, const PaintScene *scene, GpuCommands *commands, GpuHandle target,
                 GpuFormat format);
