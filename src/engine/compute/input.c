#include "engine/sim/sim.h"

#include "orrery/results.h"

static DataReader *begin_reading(orr_sim *sim, const Resource *resource, const Input *input, bool warns) {
    InputFeed *feed = &sim->input_feed;
    feed->arena.heap = &sim->heap;
    arena_release(&feed->arena);
    feed->reader = NULL;
    DataReader *reader = ARENA_NEW(&feed->arena, DataReader);
    *reader = (DataReader){.arena = &feed->arena,
                           .diags = sim_diags(sim),
                           .file = &input->file,
                           .path = input->path,
                           .at = input->at,
                           .resource = resource->schema,
                           .warns = warns};
    return data_begin(reader) ? reader : NULL;
}

static bool check(orr_sim *sim, const Resource *resource, const Input *input) {
    DataReader *reader = begin_reading(sim, resource, input, true);
    bool fits = reader;
    while (fits && !reader->is_sound && reader->end < resource->schema->size) {
        fits = data_next(reader);
    }
    arena_release(&sim->input_feed.arena);
    return fits;
}

static void close_file(const orr_data *file) {
    if (file->close) {
        file->close(file->context);
    }
}

bool inputs_open(orr_sim *sim) {
    bool fit = true;
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        Resource *resource = &sim->resources[i];
        const SchemaResource *schema = resource->schema;
        if (schema->data) {
            Input *input = &resource->input;
            input->path = arena_string(&sim->arena, sources_path(sim, schema->data));
            input->at = schema->data_at;
            // A checkpoint leaves out a file that its run did not use.
            fit &= sources_open_data(sim, schema->data, input->at, &input->file) &&
                   (!input->file.read || check(sim, resource, input));
        }
    }
    return fit;
}

void inputs_close(orr_sim *sim) {
    for (size_t i = 0; sim->resources && i < sim->schema->resources.count; i++) {
        close_file(&sim->resources[i].input.file);
    }
}

void input_make_due(orr_sim *sim, Input *input) {
    input->is_due = input->file.read;
    sim->input_feed.is_due |= input->is_due;
    sim->input_feed.reader = NULL;
}

// A restart takes the schema's file as it now stands.
static bool reopen(orr_sim *sim, Resource *resource) {
    Input *input = &resource->input;
    if (!input->has_been_fed || !input->at.source || !sim->sources.files.open) {
        return true;
    }
    close_file(&input->file);
    input->file = (orr_data){0};
    return sources_open_data(sim, resource->schema->data, input->at, &input->file);
}

static orr_status feed_resource(orr_sim *sim, Resource *resource) {
    if (!sim->input_feed.reader && !reopen(sim, resource)) {
        return ORR_FAILED;
    }
    resource->input.has_been_fed = true;
    InputFeed *feed = &sim->input_feed;
    DataReader *reader = feed->reader =
        feed->reader ? feed->reader : begin_reading(sim, resource, &resource->input, false);
    while (reader && reader->end < resource->schema->size) {
        if (upload_is_backed_up(sim)) {
            return ORR_WAITING;
        }
        bool sent = data_next(reader);
        for (uint32_t age = 0; sent && age <= resource->schema->history; age++) {
            sent = upload_write(sim, resource, age, reader->begin, reader->bytes,
                                (size_t)(reader->end - reader->begin));
        }
        reader = sent ? reader : NULL;
    }
    resource->input.is_due = false;
    feed->reader = NULL;
    arena_release(&feed->arena);
    return status_of(reader);
}

orr_status inputs_feed(orr_sim *sim) {
    orr_status status = ORR_OK;
    for (size_t i = 0; sim->input_feed.is_due && status == ORR_OK && i < sim->schema->resources.count; i++) {
        status = sim->resources[i].input.is_due ? feed_resource(sim, &sim->resources[i]) : ORR_OK;
    }
    sim->input_feed.is_due = status != ORR_OK;
    return status;
}

typedef struct Offer {
    const char *resource;
    Input input;
} Offer;

static orr_status take_offer(orr_sim *sim, void *context) {
    Offer *offer = context;
    const Resource *found = resources_find_data(sim, offer->resource, 0);
    if (!found || !check(sim, found, &offer->input)) {
        return sim->stage == STAGE_LOADED ? sim_fail(sim) : ORR_FAILED;
    }
    offer->input.path = arena_string(&sim->arena, offer->input.path);
    Input *input = &sim->resources[found->schema->index].input;
    Input replaced = *input;
    *input = offer->input;
    input->is_due = replaced.is_due;
    offer->input = replaced;
    return ORR_OK;
}

orr_status orr_sim_set_data(orr_sim *sim, const char *resource, const char *name, const orr_data *data) {
    Offer offer = {resource, {.file = *data, .path = name}};
    orr_status status = sim_enter_loaded(sim, take_offer, &offer);
    close_file(&offer.input.file);
    return status;
}
