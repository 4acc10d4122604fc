#include "io/checkpoint/state.h"

#include "engine/sim/sim.h"
#include "engine/sim/state.h"
#include "io/writer/provenance.h"

#include <math.h>
#include <string.h>

enum { POSE_NUMBERS = 6 };

typedef enum FieldType { FIELD_F64, FIELD_F32, FIELD_U64, FIELD_U32, FIELD_FLAG } FieldType;

typedef struct Field {
    const char *name;
    FieldType type;
    size_t offset;
} Field;

// One that a file lacks keeps the value that it has at a fresh start, so more can be added.
static const Field fields[] = {
    {"base", FIELD_F64, offsetof(orr_sim, script.clock.base)},
    {"tick", FIELD_F64, offsetof(orr_sim, script.clock.tick)},
    {"ticks", FIELD_U64, offsetof(orr_sim, script.clock.ticks)},
    {"stepLength", FIELD_F64, offsetof(orr_sim, script.clock.step_length)},
    {"owed", FIELD_F64, offsetof(orr_sim, script.clock.owed)},
    {"elapsed", FIELD_F64, offsetof(orr_sim, script.clock.elapsed)},
    {"frames", FIELD_U64, offsetof(orr_sim, script.clock.frames)},
    {"steps", FIELD_U64, offsetof(orr_sim, script.clock.steps)},
    {"allFrames", FIELD_U64, offsetof(orr_sim, script.clock.all_frames)},
    {"dispatches", FIELD_U64, offsetof(orr_sim, compute.dispatches)},
    {"frameSeconds", FIELD_F64, offsetof(orr_sim, script.clock.frame_seconds)},
    {"seed", FIELD_U32, offsetof(orr_sim, compute.builtins.seed)},
    {"shaderStep", FIELD_U32, offsetof(orr_sim, compute.builtins.step)},
    {"shaderDispatch", FIELD_U32, offsetof(orr_sim, compute.builtins.dispatch)},
    {"shaderTime", FIELD_F32, offsetof(orr_sim, compute.builtins.time)},
    {"shaderDt", FIELD_F32, offsetof(orr_sim, compute.builtins.dt)},
    {"pointerX", FIELD_F32, offsetof(orr_sim, compute.builtins.pointer[0])},
    {"pointerY", FIELD_F32, offsetof(orr_sim, compute.builtins.pointer[1])},
    {"pointerDown", FIELD_U32, offsetof(orr_sim, compute.builtins.pointer_down)},
    {"restsAtYield", FIELD_FLAG, offsetof(orr_sim, script.is_mid_pass)},
    {"hasRun", FIELD_FLAG, offsetof(orr_sim, script.has_run)},
};

static double load_field(const orr_sim *sim, const Field *field) {
    const void *place = (const char *)sim + field->offset;
    switch (field->type) {
    case FIELD_F64:
        return *(const double *)place;
    case FIELD_F32:
        return *(const float *)place;
    case FIELD_U64:
        return (double)*(const uint64_t *)place;
    case FIELD_U32:
        return *(const uint32_t *)place;
    default:
        return *(const bool *)place;
    }
}

static void store_field(orr_sim *sim, const Field *field, const json_t *state) {
    void *place = (char *)sim + field->offset;
    double number = json_number_value(json_object_get(state, field->name));
    uint64_t whole = json_whole_at(state, field->name);
    switch (field->type) {
    case FIELD_F64:
        *(double *)place = number;
        break;
    case FIELD_F32:
        *(float *)place = (float)number;
        break;
    case FIELD_U64:
        *(uint64_t *)place = whole;
        break;
    case FIELD_U32:
        *(uint32_t *)place = (uint32_t)whole;
        break;
    default:
        *(bool *)place = whole;
    }
}

static void write_pose(JsonWriter *json, const char *key, const CameraSettings *camera) {
    const double *target = camera->target;
    json_write_numbers(
        json, key, (double[]){camera->yaw, camera->pitch, camera->distance, target[0], target[1], target[2]},
        POSE_NUMBERS);
}

static void write_view(JsonWriter *json, const View *view) {
    json_begin_object(json, view->schema->id);
    if (view->width != view->schema->width || view->height != view->schema->height) {
        json_write_number(json, "width", view->width);
        json_write_number(json, "height", view->height);
    }
    if (view->has_camera) {
        json_write_number(json, "turnedAt", view->elapsed);
        write_pose(json, "written", &view->written);
        write_pose(json, "camera", &view->camera);
    }
    if (view->is_moved) {
        write_pose(json, "givenPose", &view->due_pose);
        json_write_number(json, "poseIsDue", view->has_due_pose);
    }
    json_end_object(json);
}

static const char *full_name(orr_sim *sim, const SchemaParameter *parameter) {
    return arena_format(&sim->core.scratch, "%s.%s", parameter->owner, parameter->key);
}

static void write_marks(JsonWriter *json, const JournalMarks *marks) {
    for (size_t i = 0; i < marks->count; i++) {
        JournalMark *mark = marks->items[i];
        json_begin_object(json, NULL);
        json_write_string(json, "of", mark->subject);
        json_write_whole(json, "every", mark->every);
        json_write_whole(json, "bytes", mark->size);
        json_write_number(json, "sum", mark->sum);
        json_write_string(json, "owed", text_string(&mark->owed));
        json_end_object(json);
    }
}

void checkpoint_write_state(orr_sim *sim, JsonWriter *json) {
    const Provenance *provenance = provenance_of(sim);
    json_begin_object(json, NULL);
    json_write_number(json, "firstSeed", provenance->first_seed);
    json_write_number(json, "givenSeed", provenance->given_seed);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        json_write_number(json, fields[i].name, load_field(sim, &fields[i]));
    }
    json_begin_object(json, "shownTimes");
    for (size_t i = 0; i < sim->compute.uniforms.count; i++) {
        const Resource *resource = sim->compute.uniforms.items[i];
        if (resource->uniform.time) {
            json_write_number(json, resource->schema->name, resource->uniform.shown_time);
        }
    }
    json_end_object(json);
    json_begin_object(json, "canvases");
    for (size_t i = 0; i < sim->schema->canvases.count; i++) {
        write_view(json, &sim->views.items[i]);
    }
    json_end_object(json);
    json_begin_object(json, "settings");
    for (size_t i = 0; i < sim->schema->parameters.count; i++) {
        const Choice *choice = &sim->parameters.choices[i];
        if (choice->is_made) {
            json_write_numbers(json, full_name(sim, &sim->schema->parameters.items[i]), choice->numbers.items,
                               choice->numbers.count);
        }
    }
    json_end_object(json);
    json_begin_array(json, "journals");
    write_marks(json, &provenance->marks);
    json_end_array(json);
    json_end_object(json);
}

static Numbers read_numbers(orr_sim *sim, const json_t *array) {
    Numbers numbers = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        LIST_ADD(&sim->core.scratch, numbers, json_number_value(json_array_get(array, i)));
    }
    return numbers;
}

static bool restore_pose(orr_sim *sim, const json_t *saved, CameraSettings *camera) {
    Numbers numbers = read_numbers(sim, saved);
    if (numbers.count != POSE_NUMBERS) {
        return false;
    }
    camera->yaw = numbers.items[0];
    camera->pitch = numbers.items[1];
    camera->distance = numbers.items[2];
    memcpy(camera->target, numbers.items + 3, sizeof camera->target);
    return true;
}

// As with a parameter, one that this run was given counts only if it is new.
static void restore_given_pose(orr_sim *sim, const json_t *saved, View *view) {
    CameraSettings pose = view->due_pose;
    if (!restore_pose(sim, json_object_get(saved, "givenPose"), &pose)) {
        return;
    }
    const CameraSettings *own = &view->due_pose;
    bool is_same = own->yaw == pose.yaw && own->pitch == pose.pitch && own->distance == pose.distance;
    for (size_t axis = 0; axis < 3; axis++) {
        is_same &= own->target[axis] == pose.target[axis];
    }
    if (!view->has_due_pose || is_same) {
        view->due_pose = pose;
        view->has_due_pose = json_whole_at(saved, "poseIsDue");
        view->is_moved = true;
    }
}

static bool restore_view(orr_sim *sim, const json_t *saved, View *view) {
    if (json_object_get(saved, "width")) {
        uint64_t width = json_whole_at(saved, "width"), height = json_whole_at(saved, "height");
        if (!width || !height || width > MAX_CANVAS_SIDE || height > MAX_CANVAS_SIDE) {
            return false;
        }
        view->width = (uint32_t)width;
        view->height = (uint32_t)height;
    }
    restore_given_pose(sim, saved, view);
    view->elapsed = json_number_value(json_object_get(saved, "turnedAt"));
    view->has_camera = restore_pose(sim, json_object_get(saved, "written"), &view->written) &&
                       restore_pose(sim, json_object_get(saved, "camera"), &view->camera);
    return true;
}

static void restore_seed(orr_sim *sim, const json_t *state) {
    Provenance *provenance = provenance_of(sim);
    uint32_t given = sim->definition.desc.seed;
    provenance->given_seed = (uint32_t)json_whole_at(state, "givenSeed");
    if (given && given != provenance->given_seed) {
        sim->compute.builtins.seed = provenance->given_seed = given;
        lang_seed(sim->script.vm, given);
    }
}

static void restore_marks(orr_sim *sim, const json_t *journals) {
    for (size_t i = 0; i < json_array_size(journals); i++) {
        const json_t *saved = json_array_get(journals, i);
        JournalMark *mark = ARENA_NEW(&sim->core.arena, JournalMark);
        *mark = (JournalMark){.subject = arena_string(&sim->core.arena, json_text_at(saved, "of")),
                              .every = json_whole_at(saved, "every"),
                              .size = json_whole_at(saved, "bytes"),
                              .sum = (uint32_t)json_whole_at(saved, "sum"),
                              .owed.arena = &sim->core.arena};
        text_add(&mark->owed, json_text_at(saved, "owed"));
        LIST_ADD(&sim->core.arena, provenance_of(sim)->inherited, mark);
    }
}

bool checkpoint_restore_state(orr_sim *sim, const json_t *state) {
    const Schema *schema = sim->schema;
    state_skip_start(sim);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (json_object_get(state, fields[i].name)) {
            store_field(sim, &fields[i], state);
        }
    }
    restore_seed(sim, state);
    restore_marks(sim, json_object_get(state, "journals"));
    for (size_t i = 0; i < sim->compute.uniforms.count; i++) {
        Resource *resource = sim->compute.uniforms.items[i];
        const json_t *time = json_object_get(json_object_get(state, "shownTimes"), resource->schema->name);
        resource->uniform.shown_time = time ? json_number_value(time) : sim->compute.builtins.time;
    }
    bool is_sound = true;
    for (size_t i = 0; i < schema->canvases.count; i++) {
        const json_t *saved =
            json_object_get(json_object_get(state, "canvases"), schema->canvases.items[i].id);
        is_sound &= restore_view(sim, saved, &sim->views.items[i]);
    }
    for (size_t i = 0; i < schema->parameters.count; i++) {
        const SchemaParameter *parameter = &schema->parameters.items[i];
        const json_t *saved = json_object_get(json_object_get(state, "settings"), full_name(sim, parameter));
        state_take_choice(sim, parameter, read_numbers(sim, saved));
    }
    return is_sound;
}
