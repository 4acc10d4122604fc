// The engine's time series, into a CSV file.
#include "io/journal.h"

#include <time.h>

typedef struct SeriesFile {
    Journal journal;
    time_t hastened; // rows of a slow run should not wait for a whole block
} SeriesFile;

static orr_status write_arrivals(Track *track, bool hasten) {
    const char *rows;
    orr_status status = orr_series_take(track->sim, hasten, &rows);
    return journal_add(&((SeriesFile *)track->state)->journal, rows) ? status : ORR_FAILED;
}

static bool flush(Track *track) {
    orr_status status;
    while ((status = write_arrivals(track, true)) == ORR_WAITING) {
        orr_gpu_wait(sim_gpu(track->sim));
    }
    return status == ORR_OK;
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
    return status == ORR_OK && write_arrivals(track, series->hastened != before) != ORR_FAILED;
}

static bool open_series(Track *track) {
    const char *heading;
    orr_status status;
    while ((status = orr_series_begin(track->sim, &heading)) == ORR_WAITING) {
        orr_gpu_wait(sim_gpu(track->sim));
    }
    SeriesFile *series = track->state = ARENA_NEW(track->arena, SeriesFile);
    track->needs_sidecar = true;
    return status == ORR_OK && journal_open(&series->journal, track, heading, "");
}

static void release(Track *track) {
    journal_release(&((SeriesFile *)track->state)->journal);
}

const Format format_series = {
    .is_continuous = true, .open = open_series, .take = take, .flush = flush, .release = release};
