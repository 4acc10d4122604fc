// The engine's time series, into a CSV file.
#include "io/writer/journal.h"

#include "engine/api/values.h"
#include "engine/sim/sim.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

typedef struct SeriesFile {
    Journal journal;
    time_t hastened; // rows of a slow run should not wait for a whole block
} SeriesFile;

// Rows that the file cannot take are still collected, for a checkpoint to keep.
static orr_status write_arrivals(Track *track, bool hasten) {
    const char *rows;
    orr_status status = orr_series_take(track->sim, hasten, &rows);
    track->is_starved = journal_add(&((SeriesFile *)track->state)->journal, rows) && status == ORR_FAILED;
    return status;
}

static bool flush(Track *track) {
    orr_status status;
    while ((status = write_arrivals(track, true)) == ORR_WAITING) {
        orr_gpu_wait(sim_gpu(track->sim));
    }
    return status == ORR_OK && !((SeriesFile *)track->state)->journal.is_broken;
}

static bool take(Track *track) {
    SeriesFile *series = track->state;
    orr_status status;
    while ((status = orr_series_mark(track->sim)) == ORR_WAITING) {
        orr_gpu_wait(sim_gpu(track->sim));
        if (write_arrivals(track, false) == ORR_FAILED) {
            return false;
        }
    }
    time_t before = series->hastened;
    series->hastened = time(NULL);
    return status == ORR_OK && write_arrivals(track, series->hastened != before) != ORR_FAILED &&
           (!series->journal.is_broken || flush(track));
}

// Whether the next cell holds that number, or is empty if there is none. Moves to the comma after it.
static bool cell_holds(const char **row, const double *number) {
    if (**row != ',') {
        return false;
    }
    char *end;
    const char *cell = *row + 1;
    double found = strtod(cell, &end);
    *row = end;
    return number ? end != cell && (found == *number || (isnan(found) && isnan(*number))) : end == cell;
}

static bool is_present_row(orr_sim *sim, const char *row) {
    row += strcspn(row, ",");
    bool is_it = cell_holds(&row, &(double){clock_time(&sim->script.clock)});
    for (size_t i = 0; is_it && i < sim->compute.readbacks.count; i++) {
        const Resource *resource = sim->compute.readbacks.items[i];
        const SchemaResource *schema = resource->schema;
        Numbers numbers = values_of_field(sim, &(SchemaField){.resource = schema, .type = schema->type});
        for (size_t k = 0; is_it && k < numbers.count; k++) {
            is_it = cell_holds(&row, resource->readback.has_value ? &numbers.items[k] : NULL);
        }
    }
    return is_it;
}

// The origin beside the file was written at another frame, so its time is left out.
static bool sidecar_agrees(Track *track) {
    static const char *const keys[] = {"seed", "constants", "data", "parameters"};
    const char *path = arena_format(sim_scratch(track->sim), "%s.json", track->desc.path);
    json_t *origins[] = {json_loads(provenance_of(track->sim)->origin, JSON_DECODE_INT_AS_REAL, NULL),
                         path_is_stream(path) ? NULL : json_load_file(path, JSON_DECODE_INT_AS_REAL, NULL)};
    bool agrees = true;
    for (size_t i = 0; i < COUNT_OF(origins); i++) {
        json_object_del(json_object_get(origins[i], "parameters"), "Params.time");
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        agrees &= json_equal(json_object_get(origins[0], keys[i]), json_object_get(origins[1], keys[i]));
    }
    json_decref(origins[0]);
    json_decref(origins[1]);
    return agrees;
}

static bool is_own_file(Track *track, const char *row, bool may_be_own) {
    if (row && !is_present_row(track->sim, row)) {
        return false;
    }
    return (row && may_be_own) || sidecar_agrees(track);
}

static bool open_series(Track *track) {
    const char *heading;
    orr_status status;
    while ((status = orr_series_begin(track->sim, &heading)) == ORR_WAITING) {
        orr_gpu_wait(sim_gpu(track->sim));
    }
    SeriesFile *series = track->state = ARENA_NEW(track->arena, SeriesFile);
    track->needs_sidecar = true;
    return status == ORR_OK && journal_open(&series->journal, track, heading, "", is_own_file);
}

static void release(Track *track) {
    journal_release(&((SeriesFile *)track->state)->journal);
}

const Format format_series = {
    .is_continuous = true, .open = open_series, .take = take, .flush = flush, .release = release};
