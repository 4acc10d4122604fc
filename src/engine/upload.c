// The host's bytes into a resource.
#include "engine/sim.h"

#include "orrery/results.h"

#include <inttypes.h>

typedef struct Upload {
    const char *name;
    uint32_t age;
    uint64_t offset;
    const void *bytes;
    size_t size;
} Upload;

static orr_status write_resource(orr_sim *sim, void *context) {
    const Upload *upload = context;
    const Resource *resource = resources_find_data(sim, upload->name, upload->age);
    if (!resource) {
        return ORR_FAILED;
    }
    const SchemaResource *schema = resource->schema;
    bool is_texture = schema->kind == RESOURCE_TEXTURE;
    uint32_t unit = is_texture ? schema->width * gpu_format_info(schema->format)->texel_bytes : 4;
    if (upload->offset % unit || upload->size % unit || upload->size > schema->size ||
        upload->offset > schema->size - upload->size) {
        diag_error(sim_diags(sim), schema->at, "cannot write %zu bytes at offset %" PRIu64 " of `%s`",
                   upload->size, upload->offset, schema->name);
        diag_mend(sim_diags(sim), "it holds %" PRIu64 " bytes, and is written in multiples of %u",
                  schema->size, unit);
        return ORR_FAILED;
    }
    if (!batch_submit(sim)) {
        return ORR_FAILED;
    }
    GpuHandle state = resource_state(resource, upload->age);
    if (upload->size && is_texture) {
        gpu_write_texture(sim->gpu, state, (uint32_t)(upload->offset / unit), (uint32_t)(upload->size / unit),
                          upload->bytes);
    } else if (upload->size) {
        gpu_write_buffer(sim->gpu, state, upload->offset, upload->bytes, upload->size);
    }
    return status_of(batch_check_device(sim));
}

orr_status orr_sim_write(orr_sim *sim, const char *resource, uint32_t age, uint64_t offset, const void *bytes,
                         size_t size) {
    Upload upload = {.name = resource, .age = age, .offset = offset, .bytes = bytes, .size = size};
    return sim_enter_running(sim, write_resource, &upload);
}
