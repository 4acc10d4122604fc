#include "engine/view/pose.h"

#include "engine/core/numbers.h"

#include <math.h>
#include <string.h>

enum { YAW, PITCH, DISTANCE, TARGET, POSE_NUMBERS = TARGET + 3 };

static bool is_parameter(const Views *views, const char *name) {
    return schema_find_parameter(views->schema, name, (Span){0}, NULL);
}

// The main canvas needs its id only if the schema has taken the short name for something else.
static const char *name_of(Views *views, size_t canvas) {
    if (!canvas && !is_parameter(views, "camera.pose")) {
        return "camera.pose";
    }
    return arena_format(&views->core->scratch, "%s.camera.pose", views->schema->canvases.items[canvas].id);
}

// The count of canvases if the setting names none of their poses.
static size_t find_canvas(Views *views, const char *setting) {
    const char *name = arena_copy(&views->core->scratch, setting, strcspn(setting, "="));
    size_t canvas = 0;
    while (canvas < views->schema->canvases.count && strcmp(name_of(views, canvas), name) != 0) {
        canvas++;
    }
    return canvas;
}

bool pose_is_named(Views *views, const char *setting) {
    return strchr(setting, '=') && find_canvas(views, setting) < views->schema->canvases.count;
}

bool pose_set(Views *views, const char *setting) {
    size_t canvas = find_canvas(views, setting);
    View *view = &views->items[canvas];
    const char *value = strchr(setting, '=') + 1;
    Numbers numbers = {0};
    if (!numbers_parse(&views->core->scratch, value, &numbers) || numbers.count != POSE_NUMBERS ||
        fabs(numbers.items[PITCH]) > 90 || numbers.items[DISTANCE] <= 0) {
        diag_error(core_diags(views->core), view->schema->at, "`%s` is no value for `%s`", value,
                   name_of(views, canvas));
        diag_mend(core_diags(views->core),
                  "give a yaw, a pitch from -90 to 90, a distance above 0 and the target's x, y "
                  "and z, such as 45,30,10,0,0,0");
        return false;
    }
    view->due_pose = (CameraSettings){
        .yaw = numbers.items[YAW], .pitch = numbers.items[PITCH], .distance = numbers.items[DISTANCE]};
    memcpy(view->due_pose.target, numbers.items + TARGET, sizeof view->due_pose.target);
    view->has_due_pose = view->is_moved = true;
    return true;
}

const char *pose_describe(Views *views, size_t canvas) {
    const View *view = &views->items[canvas];
    if (!view->is_moved) {
        return NULL;
    }
    // Shaders see the camera in 32 bits, which hold about 7 digits.
    CameraSettings pose = view->has_due_pose ? view->due_pose : view_camera(view);
    return arena_format(&views->core->scratch, "%s=%.7g,%.7g,%.7g,%.7g,%.7g,%.7g", name_of(views, canvas),
                        pose.yaw, pose.pitch, pose.distance, pose.target[0], pose.target[1], pose.target[2]);
}
