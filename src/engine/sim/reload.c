#include "engine/sim/reload.h"

#include "engine/sim/restart.h"
#include "engine/sim/sim.h"
#include "engine/sim/state.h"

#include <string.h>

static bool same_type(const WgslType *a, const WgslType *b) {
    if (!a || !b) {
        return a == b;
    }
    bool same =
        a->kind == b->kind && a->count == b->count && a->size == b->size && same_type(a->element, b->element);
    for (uint64_t i = 0; same && a->kind == WGSL_STRUCT && i < a->count; i++) {
        same = a->members[i].offset == b->members[i].offset &&
               !strcmp(a->members[i].name, b->members[i].name) &&
               same_type(a->members[i].type, b->members[i].type);
    }
    return same;
}

static const Resource *namesake(const orr_sim *earlier, const Resource *resource) {
    const SchemaResource *found =
        schema_find_resource(earlier->schema, resource->schema->name, (Span){0}, NULL);
    return found && found->kind == resource->schema->kind ? &earlier->resources[found->index] : NULL;
}

const Resource *replace_find_resource(const orr_sim *earlier, const Resource *resource) {
    const Resource *found = earlier ? namesake(earlier, resource) : NULL;
    if (!found || resource->schema->kind == RESOURCE_SAMPLER) {
        return NULL;
    }
    const SchemaResource *a = resource->schema;
    const SchemaResource *b = found->schema;
    bool same_shape = a->kind == RESOURCE_TEXTURE ? a->format == b->format && a->width == b->width &&
                                                        a->height == b->height && a->depth == b->depth
                                                  : same_type(a->type, b->type);
    bool same_data = !strcmp(a->data ? a->data : "", b->data ? b->data : "");
    return same_shape && same_data && a->history == b->history && !(resource->usage & ~found->usage) ? found
                                                                                                     : NULL;
}

const Shader *replace_find_shader(const orr_sim *earlier, const Shader *shader) {
    const SchemaShader *found =
        earlier ? schema_find_shader(earlier->schema, shader->schema->id, (Span){0}, NULL) : NULL;
    return found ? &earlier->shaders[found->index] : NULL;
}

const Program *replace_find_program(const orr_sim *earlier, const Shader *shader, const Program *program) {
    const Shader *other = replace_find_shader(earlier, shader);
    if (!other) {
        return NULL;
    }
    const Program *candidate = shader_variant((Shader *)other, program->sizing);
    bool same = candidate->module && !strcmp(candidate->recipe, program->recipe) &&
                !strcmp(candidate->wgsl->code, program->wgsl->code);
    return same ? candidate : NULL;
}

static bool is_bound(const Schema *schema, const SchemaResource *resource) {
    for (size_t i = 0; i < schema->shaders.count; i++) {
        const SchemaShader *shader = &schema->shaders.items[i];
        for (size_t k = 0; k < shader->interface.binding_count; k++) {
            if (shader->bindings[k].resource == resource) {
                return true;
            }
        }
    }
    return false;
}

// For a resource that was made anew. `init` or a shader's first step may be what fills it.
static bool needs_fresh_start(const orr_sim *sim, const orr_sim *earlier, const Resource *resource) {
    return resource_holds_data(resource->schema) &&
           (namesake(earlier, resource) || sim->schema->init || is_bound(sim->schema, resource->schema));
}

// Returns false if the run cannot go on from where it was.
static bool take_resources(orr_sim *sim, const orr_sim *earlier) {
    bool kept_all = true;
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        Resource *resource = &sim->resources[i];
        const Resource *found = replace_find_resource(earlier, resource);
        if (!found) {
            kept_all &= !needs_fresh_start(sim, earlier, resource);
            continue;
        }
        resource->current = found->current;
        if (resource->schema->kind == RESOURCE_READBACK) {
            memcpy(resource->readback.bytes, found->readback.bytes, (size_t)resource->schema->size);
            resource->readback.time = found->readback.time;
            resource->readback.has_value = found->readback.has_value;
        }
    }
    return kept_all;
}

// A value stays as it stood, unless its author has just written another.
static void take_values(orr_sim *sim, orr_sim *earlier) {
    for (size_t i = 0; i < sim->schema->parameters.count; i++) {
        const SchemaParameter *parameter = &sim->schema->parameters.items[i];
        const char *name = arena_format(&sim->scratch, "%s.%s", parameter->owner, parameter->key);
        const SchemaParameter *found = schema_find_parameter(earlier->schema, name, (Span){0}, NULL);
        if (!found || !numbers_equal(sim->choices[i].written, earlier->choices[found->index].written) ||
            !same_type(parameter->type, found->type)) {
            continue;
        }
        const Choice *choice = &earlier->choices[found->index];
        parameters_choose(sim, parameter, choice->is_made ? choice->numbers : (Numbers){0});
        parameters_store(sim, parameter, parameter_numbers(&sim->scratch, earlier, found));
    }
    clock_set_paused(sim, clock_is_paused(earlier));
}

static void take_views(orr_sim *sim, const orr_sim *earlier) {
    gpu_cache_inherit(&sim->painters_cache, &earlier->painters_cache);
    for (size_t i = 0; i < sim->schema->canvases.count; i++) {
        View *view = &sim->views[i];
        const SchemaCanvas *found = schema_find_canvas(earlier->schema, view->schema->id, (Span){0}, NULL);
        if (found) {
            const SchemaCanvas *own = view->schema;
            *view = earlier->views[found - earlier->schema->canvases.items];
            view->schema = own;
            view->painter = NULL;
            view->unseen = (Unseen){0};
            view->is_measuring = false;
            if (own->width != found->width || own->height != found->height) {
                view->width = own->width;
                view->height = own->height;
            }
        }
    }
}

static orr_status save(orr_sim *earlier, void *state) {
    state_save(earlier, state);
    return ORR_OK;
}

static bool take_whole_state(orr_sim *sim, orr_sim *earlier) {
    if (strcmp(sim->source->text, earlier->source->text) != 0 ||
        strcmp(sim->set_constants, earlier->set_constants) != 0) {
        return false;
    }
    Text state = {.arena = &earlier->scratch};
    if (sim_enter_running(earlier, save, &state) != ORR_OK) {
        return false;
    }
    parameters_forget(sim);
    return !state_restore(sim, state.bytes, state.length);
}

// The script of an edited schema starts from its top, and the clock too if there is something to initialise.
static void take_what_fits(orr_sim *sim, orr_sim *earlier, bool keeps_time) {
    take_values(sim, earlier);
    if (keeps_time && earlier->script.has_run) {
        LangPin time_object = sim->clock.time_object;
        sim->clock = earlier->clock;
        sim->clock.time_object = time_object;
        sim->clock.frame_is_counted = false;
        sim->builtins = earlier->builtins;
        sim->events.list.count = sim->events.next = 0;
        sim->script.needs_init = false;
        sim->script.has_run = true;
        uniforms_set_time(sim, clock_time(&sim->clock));
        uniforms_show_time(sim);
    }
    sim->clock.elapsed = earlier->clock.elapsed;
}

static orr_status settle(orr_sim *earlier, void *context) {
    (void)context;
    return frame_settle(earlier);
}

orr_status replace_take_over(orr_sim *sim, orr_sim *earlier) {
    if (sim_enter_running(earlier, settle, NULL) == ORR_WAITING) {
        return ORR_WAITING;
    }
    sim->stage = STAGE_RUNNING;
    restart_begin(sim);
    bool keeps_time = take_resources(sim, earlier);
    if (!keeps_time || !take_whole_state(sim, earlier)) {
        take_what_fits(sim, earlier, keeps_time);
    }
    take_views(sim, earlier);
    sim->dispatches = earlier->dispatches;
    return ORR_OK;
}
