#include "io/checkpoint.h"

#include "engine/sim.h"
#include "engine/state.h"
#include "engine/values.h"
#include "io/track.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <math.h>
#include <unistd.h>

typedef struct Checkpoint {
    Text lead;       // all before the resources' sections
    uint64_t *sizes; // beside the job's sources
} Checkpoint;

static const char *spell_type(Arena *arena, const SchemaResource *resource) {
    const char *type = resource->type ? resource->type->name : gpu_format_info(resource->format)->name;
    return resource->type
               ? type
               : arena_format(arena, "%s %ux%ux%u", type, resource->width, resource->height, resource->depth);
}

const char *checkpoint_contents_json(orr_sim *sim) {
    Text text = {.arena = &sim->scratch};
    const char *comma = "";
    text_add(&text, "{\"resources\": [");
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        const SchemaResource *resource = &sim->schema->resources.items[i];
        if (resource_holds_data(resource)) {
            text_addf(&text, "%s{\"name\": ", comma);
            text_add_json_string(&text, resource->name);
            text_add(&text, ", \"type\": ");
            text_add_json_string(&text, spell_type(&sim->scratch, resource));
            text_addf(&text, ", \"bytes\": %" PRIu64 ", \"states\": %u}", resource->size,
                      resource->history + 1);
            comma = ", ";
        }
    }
    text_add(&text, "], \"files\": {");
    for (size_t i = 0; i < sim->sources.read.count; i++) {
        const SourceRead *file = &sim->sources.read.items[i];
        text_add(&text, i ? ", " : "");
        text_add_json_string(&text, file->source == sim->source ? "" : file->name);
        text_addf(&text, ": %" PRIu32, libdeflate_crc32(0, file->source->text, file->source->length));
    }
    text_add(&text, "}}");
    return text_string(&text);
}

// Every WebGPU host is little-endian.
static void add_section(Text *out, const char *bytes, uint64_t size) {
    text_add_bytes(out, &size, sizeof size);
    text_add_bytes(out, bytes, size);
    text_add_bytes(out, &(uint32_t){libdeflate_crc32(0, bytes, size)}, sizeof(uint32_t));
}

static bool encode(Job *job, FILE *file) {
    const Checkpoint *checkpoint = job->plan;
    bool ok = fwrite(checkpoint->lead.bytes, checkpoint->lead.length, 1, file);
    for (size_t i = 0; ok && i < job->sources.count; i++) {
        ok = fwrite(&checkpoint->sizes[i], sizeof(uint64_t), 1, file) && job_write_source(job, file) &&
             fwrite(&job->sum, sizeof job->sum, 1, file);
    }
    return ok;
}

static void add_sources(orr_sim *sim, Job *job) {
    LIST(uint64_t) sizes = {0};
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        const SchemaResource *resource = &sim->schema->resources.items[i];
        for (uint32_t age = 0; resource_holds_data(resource) && age <= resource->history; age++) {
            LIST_ADD(&job->arena, job->sources, (orr_download_desc){.resource = resource->name, .age = age});
            LIST_ADD(&job->arena, sizes, resource->size);
        }
    }
    ((Checkpoint *)job->plan)->sizes = sizes.items;
}

static bool has_nan(orr_sim *sim) {
    bool found = false;
    for (size_t i = 0; i < sim->readbacks.count; i++) {
        const SchemaResource *readback = sim->readbacks.items[i]->schema;
        Numbers numbers = values_of_field(sim, &(SchemaField){.resource = readback, .type = readback->type});
        for (size_t at = 0; at < numbers.count; at++) {
            found |= isnan(numbers.items[at]);
        }
    }
    return found;
}

// A run that has blown up must not cost the last state that was sound.
static void choose_path(Track *track, Job *job) {
    if (has_nan(track->sim) && !access(job->path, F_OK) && !path_is_stream(job->path)) {
        job->path = arena_format(&job->arena, "%s.nan", job->path);
        if (!track->has_warned) {
            diag_warning(sim_diags(track->sim), (Span){0},
                         "a readback holds NaN, so `%s` stays as it is, and this state goes to `%s`",
                         track->desc.path, job->path);
        }
        track->has_warned = true;
    }
}

static bool plan(Track *track, Job *job) {
    orr_sim *sim = track->sim;
    orr_status status;
    while ((status = frame_settle(sim)) == ORR_WAITING) {
        orr_gpu_wait(sim->gpu);
    }
    if (status != ORR_OK) {
        return false;
    }
    Checkpoint *checkpoint = job->plan = ARENA_NEW(&job->arena, Checkpoint);
    Text *lead = &checkpoint->lead, state = {.arena = &sim->scratch};
    lead->arena = &job->arena;
    text_add(lead, CHECKPOINT_MAGIC);
    text_add_bytes(lead, &(uint32_t){CHECKPOINT_VERSION}, sizeof(uint32_t));
    const char *origin = orr_sim_origin_json(sim), *contents = checkpoint_contents_json(sim);
    state_save(sim, &state);
    add_section(lead, origin, strlen(origin));
    add_section(lead, contents, strlen(contents));
    add_section(lead, state.bytes, state.length);
    add_sources(sim, job);
    choose_path(track, job);
    job->encode = encode;
    job->is_summed = true;
    return true;
}

const Format format_checkpoint = {.plan = plan};
