// The schema's resources as they exist on the device.
#pragma once

#include "engine/compute/input.h"
#include "engine/compute/readback.h"
#include "engine/script/uniforms.h"

struct Resource {
    const SchemaResource *schema;
    // A buffer, texture or sampler; with history, one for each state.
    GpuHandle states[SCHEMA_MAX_HISTORY + 1];
    uint32_t current;
    uint32_t usage;                  // of a buffer, beyond storage
    const Resource *agreeing_source; // the last whose type was found to suit a copy to this one
    Uniform uniform;
    Readback readback;
    Input input;
};

static inline bool resource_holds_data(const SchemaResource *resource) {
    return resource->kind == RESOURCE_STORAGE || resource->kind == RESOURCE_TEXTURE;
}

static inline uint32_t resource_state_index(const Resource *resource, uint32_t age) {
    return resource->current >= age ? resource->current - age
                                    : resource->current + resource->schema->history + 1 - age;
}

static inline GpuHandle resource_state(const Resource *resource, uint32_t age) {
    return resource->states[resource_state_index(resource, age)];
}

GpuTextureDesc resource_texture_desc(const SchemaResource *resource);

void resources_describe(orr_sim *sim);
// Reports each resource that is past a limit of the device.
bool resources_fit_device(orr_sim *sim);
void resources_create(orr_sim *sim);
orr_status resources_status(orr_sim *sim);

// The current state becomes age 1, and the oldest becomes current.
void resource_swap(Resource *resource);
// Every state of it.
void resource_clear(orr_sim *sim, const Resource *resource);
void resources_clear_all(orr_sim *sim);
bool resources_check_copy(const SchemaResource *from, const SchemaResource *to, Span at, Diags *diags);
void resources_copy(orr_sim *sim, const Resource *from, Resource *to);

// A storage buffer or texture that the host names. NULL after reporting an error.
const Resource *resources_find_data(orr_sim *sim, const char *name, uint32_t age);
