#include "engine/results/readback_log.h"
#include "engine/results/series.h"
#include "engine/sim/reload.h"
#include "engine/sim/sim.h"

#include <inttypes.h>

void resources_describe(orr_sim *sim) {
    sim->resources = ARENA_ARRAY(&sim->arena, Resource, sim->schema->resources.count);
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        Resource *resource = &sim->resources[i];
        resource->schema = &sim->schema->resources.items[i];
        ResourceKind kind = resource->schema->kind;
        if (kind == RESOURCE_UNIFORM || kind == RESOURCE_CAMERA) {
            LIST_ADD(&sim->arena, sim->uniforms, resource);
        } else if (kind == RESOURCE_READBACK) {
            readback_describe(sim, resource);
            LIST_ADD(&sim->arena, sim->readbacks, resource);
        }
    }
    uniforms_describe(sim);
}

static bool texture_fits(const SchemaResource *texture, const GpuLimits *limits, Diags *diags) {
    uint32_t side = texture->depth ? limits->texture_side_3d : limits->texture_side;
    if (texture->width <= side && texture->height <= side && texture->depth <= side) {
        return true;
    }
    diag_error(diags, texture->size_at, "`%s` is past this device's limit of %u texels along a side",
               texture->name, side);
    diag_mend(diags, "make it smaller, or use a storage resource");
    return false;
}

static bool buffer_fits(const SchemaResource *buffer, const GpuLimits *limits, Diags *diags) {
    uint64_t limit =
        buffer->kind == RESOURCE_UNIFORM ? limits->uniform_binding_bytes : limits->storage_binding_bytes;
    limit = limit < limits->buffer_bytes ? limit : limits->buffer_bytes;
    if (buffer->size <= limit) {
        return true;
    }
    diag_error(diags, buffer->size_at.source ? buffer->size_at : buffer->at,
               "`%s` needs %" PRIu64 " bytes, past this device's limit of %" PRIu64 " for %s", buffer->name,
               buffer->size, limit, resource_noun(buffer->kind));
    diag_mend(diags, "make it smaller, or split it into several resources");
    return false;
}

bool resources_fit_device(orr_sim *sim) {
    bool fit = true;
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        const SchemaResource *resource = sim->resources[i].schema;
        fit &= (resource->kind == RESOURCE_TEXTURE ? texture_fits : buffer_fits)(
            resource, gpu_limits(sim->gpu), sim_diags(sim));
    }
    return fit;
}

GpuTextureDesc resource_texture_desc(const SchemaResource *resource) {
    return (GpuTextureDesc){.width = resource->width,
                            .height = resource->height,
                            .depth = resource->depth,
                            .format = resource->format,
                            .usage = GPU_TEXTURE_SAMPLED | GPU_TEXTURE_STORAGE | GPU_TEXTURE_COPY};
}

static GpuHandle create_state(Gpu *gpu, const Resource *resource) {
    const SchemaResource *schema = resource->schema;
    GpuTextureDesc texture = resource_texture_desc(schema);
    switch (schema->kind) {
    case RESOURCE_STORAGE:
        return gpu_create_buffer(gpu, schema->size, GPU_BUFFER_STORAGE | resource->usage);
    case RESOURCE_TEXTURE:
        return gpu_create_texture(gpu, &texture);
    default:
        return gpu_create_sampler(gpu, schema->linear, schema->address);
    }
}

void resources_create(orr_sim *sim) {
    for (size_t i = 0; i < sim->schema->shaders.count; i++) {
        const SchemaShader *shader = &sim->schema->shaders.items[i];
        if (shader->indices) {
            sim->resources[shader->indices->index].usage |= GPU_BUFFER_INDEX;
        }
        if (shader->indirect && shader->interface.is_render) {
            sim->resources[shader->indirect->index].usage |= GPU_BUFFER_INDIRECT;
        }
    }
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        Resource *resource = &sim->resources[i];
        const Resource *kept = replace_find_resource(sim->earlier, resource);
        if (!kept) {
            input_make_due(sim, &resource->input);
        }
        bool has_object = resource_holds_data(resource->schema) || resource->schema->kind == RESOURCE_SAMPLER;
        for (uint32_t state = 0; has_object && state <= resource->schema->history; state++) {
            resource->states[state] = kept ? gpu_share(&sim->owner, kept->states[state])
                                           : gpu_own(&sim->owner, create_state(sim->gpu, resource));
        }
    }
}

orr_status resources_status(orr_sim *sim) {
    GpuProblem problem;
    GpuStatus status = gpu_owner_status(&sim->owner, &problem);
    if (status != GPU_FAILED) {
        return status == GPU_PENDING ? ORR_WAITING : ORR_OK;
    }
    GpuHandle failed = sim->owner.handles.items[sim->owner.known_ready];
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        const SchemaResource *resource = sim->resources[i].schema;
        for (uint32_t state = 0; state <= resource->history; state++) {
            if (sim->resources[i].states[state] == failed) {
                diag_error(sim_diags(sim), resource->at, "the device cannot hold `%s`: %s", resource->name,
                           problem.message);
                diag_mend(sim_diags(sim), "make the resources smaller, or free some of the GPU's memory");
                return ORR_FAILED;
            }
        }
    }
    return status_of(diag_error(sim_diags(sim), sim->schema->at, "the GPU failed: %s", problem.message));
}

void resource_swap(Resource *resource) {
    resource->current = resource_state_index(resource, resource->schema->history);
}

static void clear_without_kernel(orr_sim *sim, const Resource *resource) {
    bool is_texture = resource->schema->kind == RESOURCE_TEXTURE;
    for (uint32_t state = 0; state <= resource->schema->history; state++) {
        (is_texture ? gpu_cmd_clear_texture : gpu_cmd_clear_buffer)(&sim->batch.commands,
                                                                    resource->states[state]);
    }
}

void resource_clear(orr_sim *sim, const Resource *resource) {
    if (resource->schema->kind == RESOURCE_TEXTURE) {
        clear_without_kernel(sim, resource);
        return;
    }
    for (uint32_t state = 0; state <= resource->schema->history; state++) {
        mover_record(sim, 0, resource->states[state], resource->schema->size);
    }
}

void resources_clear_all(orr_sim *sim) {
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        Resource *resource = &sim->resources[i];
        if (resource_holds_data(resource->schema)) {
            clear_without_kernel(sim, resource);
            input_make_due(sim, &resource->input);
        } else if (resource->schema->kind == RESOURCE_READBACK) {
            readback_clear(resource);
        }
    }
}

bool resources_check_copy(const SchemaResource *from, const SchemaResource *to, Span at, Diags *diags) {
    bool buffers =
        from->kind == RESOURCE_STORAGE && (to->kind == RESOURCE_STORAGE || to->kind == RESOURCE_READBACK);
    bool textures = from->kind == RESOURCE_TEXTURE && to->kind == RESOURCE_TEXTURE;
    if (!buffers && !textures) {
        diag_error(diags, at, "cannot copy `%s`, %s, to `%s`, %s", from->name, resource_noun(from->kind),
                   to->name, resource_noun(to->kind));
        diag_mend(
            diags,
            "`copy(from, to)` goes from storage to storage or to a readback, or from texture to texture");
        return false;
    }
    if (from == to) {
        return diag_error(diags, at, "cannot copy `%s` onto itself", from->name);
    }
    if (from->size != to->size) {
        diag_error(diags, at, "`%s` holds %" PRIu64 " bytes but `%s` holds %" PRIu64, from->name, from->size,
                   to->name, to->size);
    } else if (textures && (from->format != to->format || from->width != to->width ||
                            from->height != to->height || from->depth != to->depth)) {
        diag_error(diags, at, "`%s` and `%s` differ in format or shape", from->name, to->name);
    } else {
        return true;
    }
    diag_mend(diags, "give both the same format and size");
    return false;
}

void resources_copy(orr_sim *sim, const Resource *from, Resource *to) {
    GpuCommands *commands = &sim->batch.commands;
    if (from->schema->kind == RESOURCE_TEXTURE) {
        gpu_cmd_copy_texture(commands, resource_state(from, 0), resource_state(to, 0));
        return;
    }
    if (to->schema->kind == RESOURCE_STORAGE) {
        mover_record(sim, resource_state(from, 0), resource_state(to, 0), from->schema->size);
        return;
    }
    if (sim->tape) {
        tape_note_copy(sim, resource_state(from, 0), to->schema);
    }
    if (sim->series) {
        series_note_copy(sim, resource_state(from, 0), to);
    }
    gpu_cmd_copy_buffer(commands, resource_state(from, 0), 0, readback_fill(sim, to), 0, from->schema->size);
}

const Resource *resources_find_data(orr_sim *sim, const char *name, uint32_t age) {
    Diags *diags = sim_diags(sim);
    const SchemaResource *resource = schema_find_resource(sim->schema, name, sim->schema->at, diags);
    if (!resource) {
        return NULL;
    }
    if (!resource_holds_data(resource)) {
        diag_error(diags, resource->at, "`%s` is %s, not a storage resource or texture", name,
                   resource_noun(resource->kind));
        return NULL;
    }
    if (age > resource->history) {
        diag_error(diags, resource->at, "`%s` keeps no state of age %u", name, age);
        return NULL;
    }
    return &sim->resources[resource->index];
}
