// Where a run came from: its seeds, the checkpoint that it resumed, and how far its growing files had got.
// Checkpoints hand this on beside the simulation's own state.
#pragma once

#include "base/text.h"
#include "orrery/common.h"

#include <stdint.h>

// How far a series or a collection has got, by which a resumed run knows the file for its own.
typedef struct JournalMark {
    const char *subject; // the resource of a collection; empty for a series
    uint64_t every;
    uint64_t size; // of the lines after the file's head
    uint32_t sum;  // their CRC-32
    Text owed;     // further lines, which the file could not take
} JournalMark;

typedef LIST(JournalMark *) JournalMarks;

typedef struct Provenance {
    Arena *arena;        // the simulation's
    uint32_t first_seed; // with which the file's top level ran
    uint32_t given_seed; // the latest that came from outside
    JournalMarks marks;  // of this run's own files
    // Of the checkpoint that it resumed. `path` is NULL if there was none.
    const char *path, *origin;
    uint32_t format;
    JournalMarks inherited;
} Provenance;

// The simulation's record, which is made when first asked for and lasts as long as the simulation.
Provenance *provenance_of(orr_sim *sim);
