// A sweep's CSV file, which is also the record of the runs that are done. Rows are appended as they come, so
// that a kill loses none, and are put in order at the end.
#pragma once

#include "batch/progress.h"
#include "session.h"

typedef struct RowPlace {
    uint64_t offset;
    size_t length; // without its line's end; 0 until the run is done
} RowPlace;

// Whatever returns false has reported why.
typedef struct ResultsFile {
    orr_sweep *sweep;
    const char *path;
    FILE *file;
    uint64_t size;
    RowPlace *rows; // by run
    uint64_t turn;  // the next to hand out
    uint64_t done, done_before, failed;
    bool needs_rewriting, is_broken;
    Progress progress;
} ResultsFile;

// Creates the file, or reads an earlier one of the same sweep. Changes no other.
bool results_file_open(ResultsFile *results, orr_sweep *sweep, const char *path);
// The next run that is still to be done. False if there is none, or if its row could not be kept.
bool results_file_next(ResultsFile *results, uint64_t *run);
// Appends a finished run's row.
void results_file_add(ResultsFile *results, const char *row);
// Says how the sweep went, and returns whether every run has succeeded.
bool results_file_finish(ResultsFile *results);
void results_file_release(ResultsFile *results);
