#include "engine/compute/bind.h"

#include "engine/compute/shader_log.h"
#include "engine/sim/sim.h"
#include "wgsl/layout.h"

#include <string.h>

// The CPU driver maps memory for each, and crashes when the process may map no more.
enum { MOST_GROUPS_KEPT = 8192 };

static bool is_uniform(const SchemaResource *resource) {
    return resource->kind == RESOURCE_UNIFORM || resource->kind == RESOURCE_CAMERA;
}

void bind_defaults(orr_sim *sim, Shader *shader) {
    for (size_t i = 0; i < shader->schema->interface.binding_count; i++) {
        shader->bound[i] = &sim->resources[shader->schema->bindings[i].resource->index];
    }
}

// Fields may be named differently, but one that is merely somewhere else would be misread.
static const WgslMember *first_misread_field(const WgslType *own, const WgslType *other) {
    for (uint64_t i = 0; i < own->count; i++) {
        const WgslMember *field = &own->members[i];
        const WgslMember *given = i < other->count ? &other->members[i] : NULL;
        if (!given || given->offset != field->offset || given->type->kind != field->type->kind ||
            given->type->size != field->type->size ||
            (strcmp(given->name, field->name) != 0 && wgsl_member(other, field->name))) {
            return field;
        }
    }
    return NULL;
}

static uint64_t smallest_binding(const WgslType *type) {
    return type->kind == WGSL_ARRAY ? type->stride : type->size;
}

bool bind_check_override(const SchemaBinding *binding, const SchemaResource *replacement, Span at,
                         Diags *diags) {
    const SchemaResource *own = binding->resource;
    const char *why = NULL;
    if (replacement->kind != own->kind) {
        why = arena_format(diags->arena, "it is %s, not %s", resource_noun(replacement->kind),
                           resource_noun(own->kind));
    } else if (replacement->history < binding->age) {
        why = "it keeps less history";
    } else if (own->kind == RESOURCE_UNIFORM && first_misread_field(own->type, replacement->type)) {
        why = arena_format(diags->arena, "it does not have `%s` in the same place, with the same type",
                           first_misread_field(own->type, replacement->type)->name);
    } else if (own->kind == RESOURCE_STORAGE && replacement->size < smallest_binding(own->type)) {
        why = "it is too small for that format";
    } else if (own->kind == RESOURCE_TEXTURE &&
               (own->format != replacement->format || !own->depth != !replacement->depth)) {
        why = "it has another format or number of dimensions";
    } else if (own->kind == RESOURCE_SAMPLER && own->linear != replacement->linear) {
        why = "it has another filter";
    }
    if (why) {
        diag_error(diags, at, "`%s` cannot stand in for `%s`: %s", replacement->name, own->name, why);
        diag_mend(diags,
                  own->kind == RESOURCE_UNIFORM && replacement->kind == own->kind
                      ? "give its object the same fields as that of `%s`, in the same order"
                      : "declare it as `%s` is declared",
                  own->name);
    }
    return !why;
}

uint32_t bind_ring_bytes(const orr_sim *sim, const Shader *shader, const Program *program) {
    uint32_t bytes = batch_ring_bytes(&sim->batch, sizeof(WgslBuiltins));
    for (size_t i = 0; i < program->slots.count; i++) {
        int source = program->slots.items[i].source;
        if (source >= 0 && is_uniform(shader->bound[source]->schema)) {
            bytes += batch_ring_bytes(&sim->batch, shader->bound[source]->schema->size);
        }
    }
    return bytes;
}

static bool check_bound(orr_sim *sim, const Shader *shader, const Program *program, Span at) {
    const SchemaShader *schema = shader->schema;
    for (size_t i = 0; i < schema->interface.binding_count; i++) {
        const SchemaBinding *binding = &schema->bindings[i];
        if (!program->wgsl->uses[i].used) {
            continue;
        }
        if (!bind_check_override(binding, shader->bound[i]->schema, at, sim_diags(sim))) {
            return false;
        }
        for (size_t j = 0; j < i; j++) {
            bool writable = program_may_write(program, schema, i) || program_may_write(program, schema, j);
            if (writable && program->wgsl->uses[j].used && shader->key[i] == shader->key[j]) {
                diag_error(sim_diags(sim), at,
                           "`%s` would be bound both as `%s` and as `%s`, and written through one",
                           shader->bound[i]->schema->name, schema->interface.bindings[j].name,
                           schema->interface.bindings[i].name);
                diag_mend(sim_diags(sim), "to exchange two resources, name both: `{ A: \"B\", B: \"A\" }`");
                return false;
            }
        }
    }
    return true;
}

static GpuGroupEntry group_entry(orr_sim *sim, Shader *shader, const Slot *slot, GpuHandle builtins) {
    GpuGroupEntry entry = {.binding = slot->binding, .resource = sim->batch.ring};
    if (slot->source == SLOT_BUILTINS) {
        entry.resource = builtins ? builtins : entry.resource;
        entry.size = sizeof(WgslBuiltins);
    } else if (slot->source == SLOT_LOG) {
        entry.resource = shader_log_buffer(sim, shader);
    } else if (is_uniform(shader->bound[slot->source]->schema)) {
        entry.size = shader->bound[slot->source]->schema->size;
    } else {
        entry.resource =
            resource_state(shader->bound[slot->source], shader->schema->bindings[slot->source].age);
    }
    return entry;
}

static GpuHandle *create_groups(orr_sim *sim, Shader *shader, const Program *program, GpuHandle builtins) {
    GpuHandle *groups = ARENA_ARRAY(&sim->group_arena, GpuHandle, program->group_count + 1);
    GpuGroupEntry *entries = ARENA_ARRAY(&sim->group_arena, GpuGroupEntry, program->slots.count);
    size_t next = 0;
    for (uint32_t group = 0; group < program->group_count; group++) {
        uint32_t count = 0;
        while (next < program->slots.count && program->slots.items[next].group == group) {
            entries[count++] = group_entry(sim, shader, &program->slots.items[next++], builtins);
        }
        groups[group] =
            gpu_own(&sim->group_owner, gpu_create_group(sim->gpu, program->layouts[group], entries, count));
    }
    return groups;
}

static const GpuHandle *find_groups(orr_sim *sim, Shader *shader, Program *program, GpuHandle builtins,
                                    Span at) {
    size_t count = shader->schema->interface.binding_count;
    for (size_t i = 0; i < count; i++) {
        const Resource *resource = shader->bound[i];
        shader->key[i] = resource->schema->index * (SCHEMA_MAX_HISTORY + 1) +
                         resource_state_index(resource, shader->schema->bindings[i].age);
    }
    shader->key[count] = builtins;
    size_t key_size = (count + 1) * sizeof *shader->key;
    GpuHandle *groups = map_get(&program->bind_groups, shader->key, key_size);
    if (!groups && check_bound(sim, shader, program, at)) {
        groups = create_groups(sim, shader, program, builtins);
        map_put(&program->bind_groups, shader->key, key_size, groups);
    }
    return groups;
}

bool bind_make_room(orr_sim *sim) {
    if (sim->group_owner.handles.count < MOST_GROUPS_KEPT) {
        return true;
    }
    bool submitted = batch_submit(sim);
    gpu_owner_release(&sim->group_owner);
    arena_release(&sim->group_arena);
    sim->mover.groups = (Map){0};
    for (size_t i = 0; i < sim->schema->shaders.count; i++) {
        for (WgslSizing sizing = 0; sizing < WGSL_SIZING_COUNT; sizing++) {
            shader_variant(&sim->shaders[i], sizing)->bind_groups = (Map){.arena = &sim->group_arena};
        }
    }
    return submitted;
}

bool bind_groups(orr_sim *sim, Shader *shader, Program *program, GpuHandle builtins, Span at) {
    const GpuHandle *groups = find_groups(sim, shader, program, builtins, at);
    if (!groups) {
        return false;
    }
    Batch *batch = &sim->batch;
    size_t next = 0;
    for (uint32_t group = 0; group < program->group_count; group++) {
        uint32_t offsets[GPU_MAX_OFFSETS];
        uint32_t count = 0;
        for (; next < program->slots.count && program->slots.items[next].group == group; next++) {
            int source = program->slots.items[next].source;
            if (source == SLOT_BUILTINS) {
                offsets[count++] =
                    builtins ? 0 : batch_place_builtins(batch, &sim->builtins, program->wgsl->builtins_read);
            } else if (source == SLOT_LOG) {
                shader->log.written_by = program;
            } else if (is_uniform(shader->bound[source]->schema)) {
                Resource *resource = shader->bound[source];
                if (!uniform_refresh(sim, resource)) {
                    return false;
                }
                offsets[count++] = batch_place(batch, &resource->uniform.place, resource->uniform.bytes,
                                               (size_t)resource->schema->size);
            }
        }
        gpu_cmd_set_group(&batch->commands, group, groups[group], offsets, count);
    }
    return true;
}
