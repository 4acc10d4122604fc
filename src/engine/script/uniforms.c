#include "engine/sim/sim.h"
#include "wgsl/layout.h"

#include <string.h>

static const WgslMember *find_time(const WgslType *type) {
    const WgslMember *time = wgsl_member(type, "time");
    return time && (time->type->kind == WGSL_F32 || time->type->kind == WGSL_F64) ? time : NULL;
}

void uniforms_describe(orr_sim *sim) {
    const SchemaResource *params = schema_find_resource(sim->schema, "Params", (Span){0}, NULL);
    bool keeps_time = params && params->kind == RESOURCE_UNIFORM && find_time(params->type);
    sim->clock.time_object = keeps_time ? params->object : 0;
    Map by_object = {.arena = &sim->scratch};
    for (size_t i = 0; i < sim->uniforms.count; i++) {
        Resource *resource = sim->uniforms.items[i];
        const SchemaResource *schema = resource->schema;
        Uniform *uniform = &resource->uniform;
        uniform->bytes = arena_alloc(&sim->arena, (size_t)schema->size, 1);
        uniform->time = keeps_time && schema->object == params->object ? find_time(schema->type) : NULL;
        Resource *first = map_get(&by_object, &schema->object, sizeof schema->object);
        uniform->twin = first ? first->uniform.twin : resource;
        if (first) {
            first->uniform.twin = resource;
        } else {
            map_put(&by_object, &schema->object, sizeof schema->object, resource);
        }
    }
}

uint32_t uniforms_ring_bytes(const orr_sim *sim) {
    uint32_t bytes =
        (uint32_t)(sim->schema->shaders.count + 1) * batch_ring_bytes(&sim->batch, sizeof(WgslBuiltins));
    for (size_t i = 0; i < sim->uniforms.count; i++) {
        bytes += batch_ring_bytes(&sim->batch, sim->uniforms.items[i]->schema->size);
    }
    return bytes;
}

void uniforms_set_time(orr_sim *sim, double time) {
    sim->builtins.time = (float)time;
    if (sim->clock.time_object) {
        lang_put(sim->vm, lang_pinned(sim->vm, sim->clock.time_object), "time", lang_number(time));
    }
}

static void show_time(orr_sim *sim, Uniform *uniform) {
    LangEntry time;
    if (uniform->time && lang_find(lang_pinned(sim->vm, sim->clock.time_object), "time", &time) &&
        time.value.kind == LANG_NUMBER) {
        uniform->shown_time = time.value.number;
        uniform->is_stale = true;
    }
}

void uniforms_show_time(orr_sim *sim) {
    for (size_t i = 0; i < sim->uniforms.count; i++) {
        show_time(sim, &sim->uniforms.items[i]->uniform);
    }
}

void uniform_mark_assigned(orr_sim *sim, Resource *uniform) {
    Resource *twin = uniform;
    do {
        twin->uniform.is_stale = true;
        show_time(sim, &twin->uniform);
        twin = twin->uniform.twin;
    } while (twin != uniform);
}

static void notice_stores(orr_sim *sim, Resource *uniform) {
    if (uniform->schema->object && lang_take_stored(sim->vm, uniform->schema->object)) {
        uniform_mark_assigned(sim, uniform);
    }
}

void uniforms_notice_stores(orr_sim *sim) {
    for (size_t i = 0; i < sim->uniforms.count; i++) {
        notice_stores(sim, sim->uniforms.items[i]);
    }
}

void uniforms_mark_all_stale(orr_sim *sim) {
    for (size_t i = 0; i < sim->uniforms.count; i++) {
        sim->uniforms.items[i]->uniform.is_stale = true;
    }
}

void uniforms_set_camera(orr_sim *sim, const CameraUniform *camera) {
    for (size_t i = 0; i < sim->uniforms.count; i++) {
        Resource *resource = sim->uniforms.items[i];
        if (resource->schema->kind == RESOURCE_CAMERA) {
            memcpy(resource->uniform.bytes, camera, sizeof *camera);
            resource->uniform.place.lap = 0;
        }
    }
}

typedef struct Packing {
    Diags *diags;
    bool may_fade; // a script's number may die away to nothing, as a pulse or a cooling schedule does
} Packing;

static bool pack(const WgslType *type, const LangEntry *entry, unsigned char *bytes, Packing packing);

static bool pack_scalar(const WgslType *type, const LangEntry *entry, unsigned char *bytes, Packing packing) {
    LangValue value = entry->value;
    if (value.kind != LANG_NUMBER && value.kind != LANG_BOOL) {
        return diag_error(packing.diags, entry->value_at,
                          "`%s` is in a uniform and must stay a number, but has become %s", entry->key,
                          lang_kind_name(value.kind));
    }
    double number = value.kind == LANG_BOOL ? value.boolean : value.number;
    bool fades = packing.may_fade && wgsl_fit(type, number) == WGSL_TOO_SMALL;
    return (fades || schema_check_number(entry->key, number, type, entry->value_at, packing.diags)) &&
           wgsl_store(type, bytes, number);
}

static bool pack_struct(const WgslType *type, const LangEntry *entry, unsigned char *bytes, Packing packing) {
    size_t count = entry->value.kind == LANG_OBJECT ? lang_count(entry->value) : 0;
    for (size_t i = 0; i < type->count; i++) {
        const WgslMember *member = &type->members[i];
        LangEntry field = i < count ? lang_at(entry->value, i) : (LangEntry){0};
        bool in_place = field.key && !strcmp(field.key, member->name);
        if (!in_place && !(count && lang_find(entry->value, member->name, &field))) {
            return diag_error(packing.diags, entry->value_at,
                              "`%s` is in a uniform and must keep its field `%s`", entry->key, member->name);
        }
        field.value_at = field.value_at.source ? field.value_at : entry->value_at;
        if (!pack(member->type, &field, bytes + member->offset, packing)) {
            return false;
        }
    }
    return true;
}

static bool pack_elements(const WgslType *type, const LangEntry *entry, unsigned char *bytes,
                          Packing packing) {
    size_t count = entry->value.kind == LANG_ARRAY ? lang_count(entry->value) : 0;
    // A matrix may be written as one flat list, column after column.
    bool is_flat = type->kind == WGSL_MATRIX && count != type->count && type->element->count > 1;
    size_t rows = is_flat ? (size_t)type->element->count : 1;
    if (count != type->count * rows) {
        return diag_error(packing.diags, entry->value_at,
                          "`%s` has the type %s, and must stay an array of %zu", entry->key, type->name,
                          (size_t)type->count);
    }
    const WgslType *element = is_flat ? type->element->element : type->element;
    for (size_t i = 0; i < count; i++) {
        LangEntry item = {
            .key = entry->key, .value = lang_at(entry->value, i).value, .value_at = entry->value_at};
        if (!pack(element, &item, bytes + i / rows * type->stride + i % rows * element->size, packing)) {
            return false;
        }
    }
    return true;
}

static bool pack(const WgslType *type, const LangEntry *entry, unsigned char *bytes, Packing packing) {
    return (type->kind == WGSL_STRUCT ? pack_struct
            : type->element           ? pack_elements
                                      : pack_scalar)(type, entry, bytes, packing);
}

bool uniform_accepts(orr_sim *sim, const WgslType *type, const LangEntry *entry) {
    return pack(type, entry, arena_alloc(&sim->scratch, (size_t)type->size, 1),
                (Packing){.diags = sim_diags(sim)});
}

bool uniform_refresh(orr_sim *sim, Resource *resource) {
    notice_stores(sim, resource);
    Uniform *uniform = &resource->uniform;
    const SchemaResource *schema = resource->schema;
    if (!uniform->is_stale || schema->kind == RESOURCE_CAMERA) {
        return true;
    }
    LangEntry whole = {
        .key = schema->name, .value = lang_pinned(sim->vm, schema->object), .value_at = schema->at};
    if (!effects_check_arrival(sim, schema->object) ||
        !pack(schema->type, &whole, uniform->bytes, (Packing){sim_diags(sim), true})) {
        return false;
    }
    if (uniform->time) {
        wgsl_store(uniform->time->type, uniform->bytes + uniform->time->offset, uniform->shown_time);
    }
    uniform->is_stale = false;
    uniform->place.lap = 0;
    return true;
}
