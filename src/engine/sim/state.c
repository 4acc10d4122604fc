#include "engine/sim/state.h"

#include "engine/sim/sim.h"

#include <math.h>
#include <string.h>

void state_skip_start(orr_sim *sim) {
    sim->events.list.count = sim->events.next = 0;
    sim->script.needs_init = false;
    uniforms_mark_all_stale(sim);
}

void state_take_choice(orr_sim *sim, const SchemaParameter *parameter, Numbers saved) {
    const Choice *own = &sim->choices[parameter->index];
    if (own->is_made && !numbers_equal(own->numbers, saved)) {
        parameters_set(sim, parameter, own->numbers.items, own->numbers.count);
    } else {
        parameters_choose(sim, parameter, saved);
    }
}

// Writes if it has an `out`, else reads, so that the layout is described once.
typedef struct Codec {
    Text *out;
    const unsigned char *in;
    size_t left;
    bool is_damaged;
} Codec;

// Returns the bytes as they stand in the stream, or NULL past its end.
static const void *code_bytes(Codec *codec, const void *bytes, uint64_t size) {
    if (codec->out) {
        text_add_bytes(codec->out, bytes, (size_t)size);
        return bytes;
    }
    codec->is_damaged |= size > codec->left;
    if (codec->is_damaged) {
        return NULL;
    }
    codec->in += size;
    codec->left -= (size_t)size;
    return codec->in - size;
}

// Every WebGPU host is little-endian.
static void code_memory(Codec *codec, void *memory, size_t size) {
    const void *bytes = code_bytes(codec, memory, size);
    if (bytes && !codec->out) {
        memcpy(memory, bytes, size);
    }
}

#define CODE(codec, field) code_memory(codec, &(field), sizeof(field))

static void code_flag(Codec *codec, bool *flag) {
    unsigned char byte = *flag;
    CODE(codec, byte);
    *flag = byte != 0;
}

static void code_finite(Codec *codec, double *number) {
    CODE(codec, *number);
    codec->is_damaged |= !isfinite(*number);
}

static const void *code_block(Codec *codec, const void *bytes, uint64_t *size) {
    CODE(codec, *size);
    return code_bytes(codec, bytes, *size);
}

static void code_clock(Codec *codec, orr_sim *sim) {
    Clock *clock = &sim->clock;
    double *numbers[] = {&clock->base, &clock->tick, &clock->step_length, &clock->owed, &clock->elapsed};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        code_finite(codec, numbers[i]);
    }
    CODE(codec, clock->ticks);
    CODE(codec, clock->frames);
    CODE(codec, clock->steps);
    CODE(codec, sim->frames_in_all);
    CODE(codec, sim->dispatches);
    code_finite(codec, &sim->frame_seconds);
    uint32_t seed = sim->builtins.seed;
    CODE(codec, sim->builtins);
    if (seed && seed != sim->builtins.seed) {
        sim->builtins.seed = seed;
        lang_seed(sim->vm, seed);
    }
    code_flag(codec, &sim->script.is_mid_pass);
    code_flag(codec, &sim->script.has_run);
}

static void code_resource(Codec *codec, Resource *resource) {
    if (resource->schema->kind == RESOURCE_UNIFORM) {
        CODE(codec, resource->uniform.shown_time);
    } else if (resource->schema->kind == RESOURCE_READBACK) {
        code_flag(codec, &resource->readback.has_value);
        code_memory(codec, resource->readback.bytes, (size_t)resource->schema->size);
    }
}

static void code_camera(Codec *codec, CameraSettings *camera) {
    double *numbers[] = {&camera->yaw,   &camera->pitch,     &camera->distance,
                         camera->target, camera->target + 1, camera->target + 2};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        code_finite(codec, numbers[i]);
    }
}

static void code_view(Codec *codec, View *view) {
    CODE(codec, view->width);
    CODE(codec, view->height);
    codec->is_damaged |= !view->width || !view->height || (view->width | view->height) > UINT16_MAX;
    code_flag(codec, &view->has_camera);
    code_finite(codec, &view->elapsed);
    code_camera(codec, &view->written);
    code_camera(codec, &view->camera);
}

static void code_choice(Codec *codec, orr_sim *sim, const SchemaParameter *parameter) {
    Choice *choice = &sim->choices[parameter->index];
    uint64_t size = choice->is_made ? choice->numbers.count * sizeof(double) : 0;
    const char *saved = code_block(codec, choice->numbers.items, &size);
    if (!codec->out && !codec->is_damaged) {
        state_take_choice(sim, parameter,
                          (Numbers){.items = (double *)arena_copy(&sim->scratch, saved, (size_t)size),
                                    .count = (size_t)size / sizeof(double)});
    }
}

static void code_engine(Codec *codec, orr_sim *sim) {
    const Schema *schema = sim->schema;
    code_clock(codec, sim);
    for (size_t i = 0; i < schema->resources.count; i++) {
        code_resource(codec, &sim->resources[i]);
    }
    for (size_t i = 0; i < schema->canvases.count; i++) {
        code_view(codec, &sim->views[i]);
    }
    for (size_t i = 0; i < schema->parameters.count; i++) {
        code_choice(codec, sim, &schema->parameters.items[i]);
    }
}

void state_save(orr_sim *sim, Text *out) {
    Codec codec = {.out = out};
    Text machine = {.arena = &sim->scratch};
    lang_save(sim->vm, &machine);
    code_block(&codec, sim->set_constants, &(uint64_t){strlen(sim->set_constants)});
    code_block(&codec, machine.bytes, &(uint64_t){machine.length});
    code_engine(&codec, sim);
}

const char *state_restore(orr_sim *sim, const void *bytes, size_t size) {
    static const char damaged[] = "it is damaged";
    Codec codec = {.in = bytes, .left = size};
    uint64_t constants_size = 0;
    uint64_t machine_size = 0;
    const char *constants = code_block(&codec, NULL, &constants_size);
    const void *machine = code_block(&codec, NULL, &machine_size);
    if (codec.is_damaged) {
        return damaged;
    }
    constants = arena_copy(&sim->scratch, constants, (size_t)constants_size);
    if (strcmp(constants, sim->set_constants) != 0) {
        return arena_format(&sim->scratch, "it was saved with %s set, and this run has %s",
                            *constants ? constants : "no constants",
                            *sim->set_constants ? sim->set_constants : "none");
    }
    if (!lang_restore(sim->vm, machine, (size_t)machine_size)) {
        return "it was saved from another schema";
    }
    state_skip_start(sim);
    code_engine(&codec, sim);
    return codec.is_damaged || codec.left ? damaged : NULL;
}
