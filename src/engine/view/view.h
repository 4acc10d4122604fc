// A canvas as it is being looked at: its size and its camera.
#pragma once

#include "draw/draw.h"
#include "orrery/common.h"

// Where orr_sim_draw_unseen draws.
typedef struct Unseen {
    GpuHandle texture;
    uint32_t width, height;
} Unseen;

typedef struct View {
    const SchemaCanvas *schema;
    uint32_t width, height;
    double density; // as in PaintScene
    // The schema's camera as last read, and the one that the pointer and fitting have moved from there.
    CameraSettings written, camera;
    bool has_camera;
    bool is_moved;           // by the pointer, or by a pose that was set
    CameraSettings due_pose; // whose place the camera takes when it is next used
    bool has_due_pose;
    double elapsed; // when the camera was last turned by its `orbit`
    Painter *painter;
    Unseen unseen;
    bool is_measuring;
} View;

void views_describe(orr_sim *sim);
void views_release(orr_sim *sim);
void views_forget_cameras(orr_sim *sim);

// NULL after reporting that there is no such canvas.
View *view_at(orr_sim *sim, size_t canvas);
// Follows whatever has changed in the schema's camera. Returns false after reporting a bad value.
bool view_update_camera(orr_sim *sim, View *view);
// With a distance, even if there has been nothing to fit it to.
CameraSettings view_camera(const View *view);

// Gives shaders this canvas's size and camera.
void view_share(orr_sim *sim, const View *view);
// Compute shaders see the main canvas.
bool view_share_with_kernels(orr_sim *sim);
