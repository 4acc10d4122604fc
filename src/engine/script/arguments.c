#include "engine/script/arguments.h"

#include "engine/compute/bind.h"
#include "engine/sim/sim.h"

#include <math.h>
#include <string.h>

enum { STEPS_FOR_OPTION = 20 };

bool argument_is_known(const Call *call, size_t index) {
    return index < call->count && !(call->is_check && call->arguments[index].value.kind == LANG_UNDEFINED);
}

// The value's own name, unless only its spelling is among `known`: the file may have a variable of that name.
static const char *name_of(orr_sim *sim, const LangArgument *argument, const Map *known, const char *what) {
    LangValue value = argument->value;
    const char *name = value.kind == LANG_STRING ? lang_string(value)
                       : value.kind == LANG_HOST ? host_spelling(sim, host_name(value.host))
                                                 : NULL;
    const char *spelling = argument->spelling;
    if (spelling && !(name && map_get(known, name, strlen(name))) &&
        map_get(known, spelling, strlen(spelling))) {
        return spelling;
    }
    if (!name) {
        diag_error(sim_diags(sim), argument->at, "expected the name of %s, but this is %s", what,
                   lang_kind_name(value.kind));
    }
    return name;
}

Shader *argument_shader(orr_sim *sim, const LangArgument *argument) {
    const Schema *schema = sim->schema;
    LangArgument named = *argument;
    LangEntry id;
    if (named.value.kind == LANG_HOST) {
        HostName host = host_name(named.value.host);
        if (host.kind == HOST_SHADER && host.index < schema->shaders.count) {
            return &sim->shaders[host.index];
        }
    } else if (named.value.kind == LANG_OBJECT && lang_find(named.value, "id", &id)) {
        named.value = id.value;
    }
    const char *name = name_of(sim, &named, &schema->shaders_by_id, "a shader");
    const SchemaShader *shader = name ? schema_find_shader(schema, name, named.at, sim_diags(sim)) : NULL;
    return shader ? &sim->shaders[shader->index] : NULL;
}

Resource *argument_resource(orr_sim *sim, const LangArgument *argument) {
    for (size_t i = 0; argument->value.kind == LANG_OBJECT && i < sim->uniforms.count; i++) {
        LangPin object = sim->uniforms.items[i]->schema->object;
        if (object && lang_same(lang_pinned(sim->vm, object), argument->value)) {
            return sim->uniforms.items[i];
        }
    }
    const char *name = name_of(sim, argument, &sim->schema->resources_by_name, "a resource");
    const SchemaResource *resource =
        name ? schema_find_resource(sim->schema, name, argument->at, sim_diags(sim)) : NULL;
    return resource ? &sim->resources[resource->index] : NULL;
}

static bool apply_indirect(orr_sim *sim, const LangArgument *size, Launch *launch) {
    launch->indirect = argument_resource(sim, size);
    const SchemaResource *buffer = launch->indirect ? launch->indirect->schema : NULL;
    if (buffer &&
        (buffer->kind != RESOURCE_STORAGE || buffer->size < 3 * sizeof(uint32_t) || launch->counts_threads)) {
        return diag_error(sim_diags(sim), size->at,
                          "a size on the GPU is a `workgroupCount` of three u32 in a storage resource");
    }
    return buffer != NULL;
}

static bool apply_size(orr_sim *sim, const LangArgument *size, bool is_check, Launch *launch) {
    launch->has_size = true;
    launch->indirect = NULL;
    if (size->value.kind == LANG_STRING || size->value.kind == LANG_HOST) {
        return apply_indirect(sim, size, launch);
    }
    size_t axes = size->value.kind == LANG_ARRAY ? lang_count(size->value) : 1;
    if (axes < 1 || axes > 3) {
        return diag_error(sim_diags(sim), size->at, "a size has one to three numbers, not %zu", axes);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        LangValue value = axis >= axes                     ? lang_number(1)
                          : size->value.kind == LANG_ARRAY ? lang_at(size->value, axis).value
                                                           : size->value;
        double count = value.kind == LANG_NUMBER ? value.number : NAN;
        if (count >= 0 && count <= UINT32_MAX && count == floor(count)) {
            launch->size[axis] = (uint32_t)count;
        } else if (!is_check || value.kind != LANG_UNDEFINED) {
            diag_error(sim_diags(sim), size->at, "a size must be a whole number from 0, not %g", count);
            diag_mend(sim_diags(sim), "round it up with `Math.ceil`, or give `threads`, which does");
            return false;
        }
    }
    return true;
}

static bool report_unknown_key(orr_sim *sim, const SchemaShader *shader, const char *key, Span at) {
    schema_find_resource(sim->schema, key, at, sim_diags(sim));
    for (size_t i = 0; i < shader->interface.binding_count; i++) {
        if (!strcmp(shader->interface.bindings[i].name, key)) {
            diag_mend(sim_diags(sim), "name the resource, `%s`, not its variable",
                      shader->bindings[i].resource->name);
        }
    }
    return false;
}

// A resource that the shader does not bind is passed over, so that one set of overrides can serve many
// shaders.
static bool apply_override(orr_sim *sim, const LangEntry *entry, const LangArgument *value, bool is_check,
                           Shader *shader) {
    const SchemaShader *schema = shader->schema;
    const SchemaResource *own = schema_find_resource(sim->schema, entry->key, value->at, NULL);
    if (!own) {
        return report_unknown_key(sim, schema, entry->key, entry->key_at.source ? entry->key_at : value->at);
    }
    if (is_check && value->value.kind == LANG_UNDEFINED) {
        return true;
    }
    Resource *replacement = argument_resource(sim, value);
    for (size_t i = 0; replacement && i < schema->interface.binding_count; i++) {
        if (schema->bindings[i].resource == own) {
            shader->bound[i] = replacement;
            if (is_check &&
                !bind_check_override(&schema->bindings[i], replacement->schema, value->at, sim_diags(sim))) {
                return false;
            }
        }
    }
    return replacement != NULL;
}

bool argument_apply_options(orr_sim *sim, const LangArgument *options, bool is_check, Launch *launch) {
    if (options->value.kind == LANG_UNDEFINED || options->value.kind == LANG_NULL) {
        return true;
    }
    if (options->value.kind != LANG_OBJECT) {
        diag_error(sim_diags(sim), options->at, "expected an object, but this is %s",
                   lang_kind_name(options->value.kind));
        diag_mend(sim_diags(sim), "write `{ Resource: \"Other\" }` or `{ workgroupCount: n }`");
        return false;
    }
    for (size_t i = 0, count = lang_count(options->value); i < count; i++) {
        lang_charge(sim->vm, STEPS_FOR_OPTION);
        LangEntry entry = lang_at(options->value, i);
        LangArgument value = {.value = entry.value,
                              .at = entry.value_at.source ? entry.value_at : options->at};
        bool is_size = !strcmp(entry.key, "threads") || !strcmp(entry.key, "workgroupCount");
        launch->counts_threads = is_size ? entry.key[0] == 't' : launch->counts_threads;
        if (is_size ? !apply_size(sim, &value, is_check, launch)
                    : !apply_override(sim, &entry, &value, is_check, launch->shader)) {
            return false;
        }
    }
    return true;
}
