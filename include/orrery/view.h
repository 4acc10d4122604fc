/* Canvases, their cameras and the pointer. Canvas 0 is the main one. */
#ifndef ORRERY_VIEW_H
#define ORRERY_VIEW_H

#include "common.h"

typedef struct orr_canvas {
    const char *id;
    uint32_t width, height;
    bool has_content; /* some resource or render shader draws on it */
} orr_canvas;

ORR_API size_t orr_sim_canvas_count(const orr_sim *sim);
ORR_API orr_canvas orr_sim_canvas(const orr_sim *sim, size_t canvas);
/* Sets a canvas's size, in pixels. */
ORR_API orr_status orr_sim_resize(orr_sim *sim, size_t canvas, uint32_t width, uint32_t height);

/* Draws the canvas as it stands, at its size, and shows it. */
ORR_API orr_status orr_sim_present(orr_sim *sim, size_t canvas, orr_surface *surface);

/* These turn and slide the canvas's camera, as a drag of so many pixels does. */
ORR_API void orr_sim_orbit(orr_sim *sim, size_t canvas, double dx, double dy);
ORR_API void orr_sim_pan(orr_sim *sim, size_t canvas, double dx, double dy);
/* Multiplies the camera's distance by `factor`. */
ORR_API void orr_sim_zoom(orr_sim *sim, size_t canvas, double factor);

/* Moves the pointer. Places run from 0 to 1, from the top left. Shaders and scripts see this as
 * `orrery.pointer`. */
ORR_API void orr_sim_point(orr_sim *sim, double x, double y, bool down);
/* Runs the schema's `onPress`, if it has one, before the next step. */
ORR_API orr_status orr_sim_press(orr_sim *sim, size_t canvas, double x, double y);

#endif
