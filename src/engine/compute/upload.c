#include "engine/sim/frame.h"
#include "engine/sim/sim.h"

#include <inttypes.h>

enum { MAX_UPLOADS_IN_FLIGHT = 3 };

uint32_t upload_unit(const SchemaResource *resource) {
    return resource->kind == RESOURCE_TEXTURE
               ? resource->width * gpu_format_info(resource->format)->texel_bytes
               : 4;
}

bool upload_write(orr_sim *sim, const Resource *resource, uint32_t age, uint64_t offset, const void *bytes,
                  size_t size) {
    if (!batch_submit(sim)) {
        return false;
    }
    GpuHandle state = resource_state(resource, age);
    uint32_t unit = upload_unit(resource->schema);
    if (size && resource->schema->kind == RESOURCE_TEXTURE) {
        gpu_write_texture(sim->gpu, state, (uint32_t)(offset / unit), (uint32_t)(size / unit), bytes);
    } else if (size) {
        gpu_write_buffer(sim->gpu, state, offset, bytes, size);
    }
    return batch_check_device(sim);
}

bool upload_is_backed_up(orr_sim *sim) {
    gpu_poll(sim->gpu);
    return gpu_in_flight(sim->gpu) >= MAX_UPLOADS_IN_FLIGHT;
}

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
    uint32_t unit = upload_unit(schema);
    if (upload->offset % unit || upload->size % unit || upload->size > schema->size ||
        upload->offset > schema->size - upload->size) {
        diag_error(sim_diags(sim), schema->at, "cannot write %zu bytes at offset %" PRIu64 " of `%s`",
                   upload->size, upload->offset, schema->name);
        diag_mend(sim_diags(sim), "it holds %" PRIu64 " bytes, and is written in multiples of %u",
                  schema->size, unit);
        return ORR_FAILED;
    }
    orr_status status = frame_catch_up(sim);
    return status != ORR_OK ? status
                            : status_of(upload_write(sim, resource, upload->age, upload->offset,
                                                     upload->bytes, upload->size));
}

orr_status sim_write(orr_sim *sim, const char *resource, uint32_t age, uint64_t offset, const void *bytes,
                     size_t size) {
    Upload upload = {.name = resource, .age = age, .offset = offset, .bytes = bytes, .size = size};
    return sim_enter_running(sim, write_resource, &upload);
}
