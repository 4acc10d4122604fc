// The layers of a canvas that the camera sees: everything built in but grids.
#pragma once

#include "draw/draw.h"
#include "draw/view.h"

typedef struct Shapes Shapes;

// NULL if the canvas has none.
Shapes *shapes_create(ObjectPool *pool, const Schema *schema, uint32_t canvas);
// Of any layer, as shape_has_faces says.
bool shapes_have_faces(const Shapes *shapes);
void shapes_resize(Shapes *shapes, uint32_t width, uint32_t height);

// Compute passes that go before each picture or measurement.
void shapes_survey(Shapes *shapes, const PaintScene *scene, ViewUniform view, GpuCommands *commands);
// After a survey; fills in SceneSurvey.reach.
void shapes_measure(Shapes *shapes, GpuCommands *commands);
// The buffer that holds a SceneSurvey.
GpuHandle shapes_findings(const Shapes *shapes);

typedef enum ShapePass {
    SHAPES_SOLID,
    SHAPES_SUMMED,  // every translucent surface, into the targets of shapes_sum_format
    SHAPES_NEAREST, // the nearest translucent surface, as if it were solid
} ShapePass;

GpuTargetFormat shapes_sum_format(GpuTargetFormat scene);
// In an open render pass.
void shapes_draw(Shapes *shapes, ShapePass pass, GpuCommands *commands);
