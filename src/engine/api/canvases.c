// The public ways of sizing, steering, pressing and showing a canvas.
#include "draw/camera.h"
#include "engine/sim/sim.h"
#include "engine/view/picture.h"
#include "orrery/view.h"

#include <math.h>

size_t orr_sim_canvas_count(const orr_sim *sim) {
    return sim->core.lifecycle != LIFECYCLE_LOADING ? sim->schema->canvases.count : 0;
}

orr_canvas orr_sim_canvas(const orr_sim *sim, size_t canvas) {
    if (canvas >= orr_sim_canvas_count(sim)) {
        return (orr_canvas){.id = ""};
    }
    const View *view = &sim->views.items[canvas];
    return (orr_canvas){.id = view->schema->id,
                        .width = view->width,
                        .height = view->height,
                        .has_content = canvas_has_content(sim->schema, canvas)};
}

typedef struct Gesture {
    size_t canvas;
    double x, y;
    void (*move)(CameraSettings *camera, double x, double y);
} Gesture;

static orr_status resize(orr_sim *sim, void *context) {
    const Gesture *size = context;
    View *view = view_at(&sim->views, size->canvas);
    if (!view) {
        return ORR_FAILED;
    }
    uint32_t limit = sim->compute.gpu && gpu_limits(sim->compute.gpu)->texture_side < MAX_CANVAS_SIDE
                         ? gpu_limits(sim->compute.gpu)->texture_side
                         : MAX_CANVAS_SIDE;
    if (size->x < 1 || size->y < 1 || size->x > limit || size->y > limit) {
        return status_of(diag_error(sim_diags(sim), view->schema->at,
                                    "a picture's sides run from 1 to %u pixels, not %.0f by %.0f", limit,
                                    size->x, size->y));
    }
    view->width = (uint32_t)size->x;
    view->height = (uint32_t)size->y;
    return ORR_OK;
}

orr_status orr_sim_resize(orr_sim *sim, size_t canvas, uint32_t width, uint32_t height) {
    return sim_enter_loaded(sim, resize, &(Gesture){.canvas = canvas, .x = width, .y = height});
}

static orr_status move_camera(orr_sim *sim, void *context) {
    const Gesture *gesture = context;
    View *view = view_at(&sim->views, gesture->canvas);
    if (!view || !isfinite(gesture->x + gesture->y) || !view_update_camera(&sim->views, view)) {
        return ORR_FAILED;
    }
    view->camera = view_camera(view);
    view->is_moved = true;
    gesture->move(&view->camera, gesture->x, gesture->y);
    return ORR_OK;
}

void orr_sim_orbit(orr_sim *sim, size_t canvas, double dx, double dy) {
    sim_enter_loaded(sim, move_camera, &(Gesture){canvas, dx, dy, camera_orbit});
}

void orr_sim_pan(orr_sim *sim, size_t canvas, double dx, double dy) {
    sim_enter_loaded(sim, move_camera, &(Gesture){canvas, dx, dy, camera_pan});
}

static void zoom(CameraSettings *camera, double factor, double unused) {
    (void)unused;
    camera_zoom(camera, factor > 0 ? factor : 1);
}

void orr_sim_zoom(orr_sim *sim, size_t canvas, double factor) {
    sim_enter_loaded(sim, move_camera, &(Gesture){canvas, factor, 0, zoom});
}

void orr_sim_point(orr_sim *sim, double x, double y, bool down) {
    sim->compute.builtins.pointer[0] = (float)fmin(fmax(x, 0), 1);
    sim->compute.builtins.pointer[1] = (float)fmin(fmax(y, 0), 1);
    sim->compute.builtins.pointer_down = down;
}

static orr_status press(orr_sim *sim, void *context) {
    const Gesture *place = context;
    if (!view_at(&sim->views, place->canvas)) {
        return ORR_FAILED;
    }
    if (!(place->x >= 0 && place->x <= 1 && place->y >= 0 && place->y <= 1)) {
        return status_of(diag_error(sim_diags(sim), (Span){0},
                                    "a press lies from 0 to 1 across and down, not at %g, %g", place->x,
                                    place->y));
    }
    orr_sim_point(sim, place->x, place->y, sim->compute.builtins.pointer_down);
    Event event = {.kind = EVENT_PRESS,
                   .function = sim->schema->on_press,
                   .canvas = (uint32_t)place->canvas,
                   .x = place->x,
                   .y = place->y};
    return status_of(!event.function || events_add(&sim->script.events, event));
}

orr_status orr_sim_press(orr_sim *sim, size_t canvas, double x, double y) {
    return sim_enter_loaded(sim, press, &(Gesture){.canvas = canvas, .x = x, .y = y});
}

typedef struct Presentation {
    size_t canvas;
    GpuSurface *surface;
} Presentation;

static orr_status present(orr_sim *sim, void *context) {
    const Presentation *presentation = context;
    View *view = view_at(&sim->views, presentation->canvas);
    orr_status status = view ? picture_prepare(&sim->views, view) : ORR_FAILED;
    if (status != ORR_OK) {
        return status;
    }
    GpuFormat format;
    GpuHandle target = gpu_surface_acquire(presentation->surface, view->width, view->height, &format);
    if (!target) {
        return status_of(batch_submit(&sim->compute.batch));
    }
    bool drawn = picture_draw(&sim->views, view, target, format, false);
    gpu_surface_present(presentation->surface);
    return status_of(drawn);
}

orr_status orr_sim_present(orr_sim *sim, size_t canvas, orr_surface *surface) {
    return sim_enter_running(sim, present, &(Presentation){.canvas = canvas, .surface = surface});
}

static orr_status draw_unseen(orr_sim *sim, void *canvas) {
    View *view = view_at(&sim->views, *(size_t *)canvas);
    return view ? picture_draw_unseen(&sim->views, view) : ORR_FAILED;
}

orr_status orr_sim_draw_unseen(orr_sim *sim, size_t canvas) {
    return sim_enter_running(sim, draw_unseen, &canvas);
}
