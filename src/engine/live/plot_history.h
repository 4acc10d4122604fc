// A plot's samples, in bounded memory. Wherever there are too many, the peaks are the ones that stay.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PLOT_MAX_LINES = 4, HISTORY_CAPACITY = 1 << 18, FEWEST_THINNED_SAMPLES = 32 };

typedef struct Sample {
    double place; // a time, or an index in an array; it never falls
    double values[PLOT_MAX_LINES];
} Sample;

typedef struct History {
    Sample *samples; // room for HISTORY_CAPACITY
    size_t count, line_count;
    size_t first_unsent; // those before it have gone out in a state
    uint64_t added;      // in all, however many are left
} History;

// Returns false when out of memory.
bool history_create(History *history);
void history_release(History *history);
void history_clear(History *history, size_t line_count);
// A full history is first thinned to half.
void history_add(History *history, Sample sample);

// Copies the samples from `first` on, or at most `most` of them, which is no less than
// FEWEST_THINNED_SAMPLES. Those are then the first, the last, and within each equal stretch of places the
// lowest and highest of each line and one that is not finite. Returns their count. `out` may be the history's
// own samples.
size_t history_thin(const History *history, size_t first, size_t most, Sample *out);
