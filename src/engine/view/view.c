#include "orrery/view.h"

#include "draw/camera.h"
#include "engine/sim/sim.h"

#include <math.h>

void views_describe(orr_sim *sim) {
    sim->views = ARENA_ARRAY(&sim->arena, View, sim->schema->canvases.count);
    for (size_t i = 0; i < sim->schema->canvases.count; i++) {
        const SchemaCanvas *canvas = &sim->schema->canvases.items[i];
        sim->views[i] = (View){.schema = canvas, .width = canvas->width, .height = canvas->height};
    }
}

void views_release(orr_sim *sim) {
    for (size_t i = 0; i < sim->schema->canvases.count; i++) {
        if (sim->views[i].painter) {
            painter_release(sim->views[i].painter);
            gpu_release(sim->gpu, sim->views[i].unseen.texture);
        }
    }
    gpu_owner_release(&sim->painters_cache.owner);
}

void views_forget_cameras(orr_sim *sim) {
    for (size_t i = 0; i < sim->schema->canvases.count; i++) {
        sim->views[i].has_camera = sim->views[i].is_moved = sim->views[i].has_due_pose = false;
    }
}

size_t orr_sim_canvas_count(const orr_sim *sim) {
    return sim->stage != STAGE_LOADING ? sim->schema->canvases.count : 0;
}

static bool has_content(const Schema *schema, size_t canvas) {
    bool has = false;
    for (size_t i = 0; i < schema->resources.count && !has; i++) {
        const SchemaLayer *layer = &schema->resources.items[i].layer;
        has = layer->kind != LAYER_NONE && layer->canvas == canvas;
    }
    for (size_t i = 0; i < schema->shaders.count && !has; i++) {
        has = schema->shaders.items[i].interface.is_render && schema->shaders.items[i].canvas == canvas;
    }
    return has;
}

orr_canvas orr_sim_canvas(const orr_sim *sim, size_t canvas) {
    if (canvas >= orr_sim_canvas_count(sim)) {
        return (orr_canvas){.id = ""};
    }
    const View *view = &sim->views[canvas];
    return (orr_canvas){.id = view->schema->id,
                        .width = view->width,
                        .height = view->height,
                        .has_content = has_content(sim->schema, canvas)};
}

View *view_at(orr_sim *sim, size_t canvas) {
    if (canvas >= orr_sim_canvas_count(sim)) {
        diag_error(sim_diags(sim), sim->schema->at, "there is no canvas number %zu", canvas);
        return NULL;
    }
    return &sim->views[canvas];
}

static void follow(double *moved, double before, double now) {
    *moved = now != before ? now : *moved;
}

bool view_update_camera(orr_sim *sim, View *view) {
    CameraSettings now;
    if (!settings_read_camera(sim->vm, view->schema->camera, &now, sim_diags(sim))) {
        return false;
    }
    now.distance = now.distance > 0 ? now.distance : view->schema->initial_distance;
    CameraSettings *camera = &view->camera;
    if (!view->has_camera) {
        *camera = now;
        view->has_camera = true;
    }
    follow(&camera->yaw, view->written.yaw, now.yaw);
    follow(&camera->pitch, view->written.pitch, now.pitch);
    follow(&camera->distance, view->written.distance, now.distance);
    for (size_t axis = 0; axis < 3; axis++) {
        follow(&camera->target[axis], view->written.target[axis], now.target[axis]);
    }
    camera->yaw += now.orbit * (sim->clock.elapsed - view->elapsed);
    if (view->has_due_pose) {
        *camera = view->due_pose;
        view->has_due_pose = false;
    }
    camera->fov = now.fov;
    camera->orthographic = now.orthographic;
    view->elapsed = sim->clock.elapsed;
    view->written = now;
    return true;
}

CameraSettings view_camera(const View *view) {
    CameraSettings camera = view->camera;
    camera.distance = camera_frame(&camera).distance;
    return camera;
}

static double aspect(const View *view) {
    return (double)view->width / view->height;
}

static void share_resolution(orr_sim *sim, const View *view) {
    sim->builtins.resolution[0] = (float)view->width;
    sim->builtins.resolution[1] = (float)view->height;
}

void view_share(orr_sim *sim, const View *view) {
    share_resolution(sim, view);
    CameraSettings camera = view_camera(view);
    CameraUniform uniform = camera_uniform(&camera, aspect(view));
    uniforms_set_camera(sim, &uniform);
}

bool view_share_with_kernels(orr_sim *sim) {
    if (!sim->kernels_use_camera) {
        share_resolution(sim, sim->views);
        return true;
    }
    bool updated = view_update_camera(sim, sim->views);
    view_share(sim, sim->views);
    return updated;
}

typedef struct Gesture {
    size_t canvas;
    double x, y;
    void (*move)(CameraSettings *camera, double x, double y);
} Gesture;

static orr_status resize(orr_sim *sim, void *context) {
    const Gesture *size = context;
    View *view = view_at(sim, size->canvas);
    if (!view) {
        return ORR_FAILED;
    }
    uint32_t limit = sim->gpu && gpu_limits(sim->gpu)->texture_side < MAX_CANVAS_SIDE
                         ? gpu_limits(sim->gpu)->texture_side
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
    View *view = view_at(sim, gesture->canvas);
    if (!view || !isfinite(gesture->x + gesture->y) || !view_update_camera(sim, view)) {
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
    sim->builtins.pointer[0] = (float)fmin(fmax(x, 0), 1);
    sim->builtins.pointer[1] = (float)fmin(fmax(y, 0), 1);
    sim->builtins.pointer_down = down;
}

static orr_status press(orr_sim *sim, void *context) {
    const Gesture *place = context;
    if (!view_at(sim, place->canvas)) {
        return ORR_FAILED;
    }
    if (!(place->x >= 0 && place->x <= 1 && place->y >= 0 && place->y <= 1)) {
        return status_of(diag_error(sim_diags(sim), (Span){0},
                                    "a press lies from 0 to 1 across and down, not at %g, %g", place->x,
                                    place->y));
    }
    orr_sim_point(sim, place->x, place->y, sim->builtins.pointer_down);
    Event event = {.kind = EVENT_PRESS,
                   .function = sim->schema->on_press,
                   .canvas = (uint32_t)place->canvas,
                   .x = place->x,
                   .y = place->y};
    return status_of(!event.function || events_add(sim, event));
}

orr_status orr_sim_press(orr_sim *sim, size_t canvas, double x, double y) {
    return sim_enter_loaded(sim, press, &(Gesture){.canvas = canvas, .x = x, .y = y});
}
