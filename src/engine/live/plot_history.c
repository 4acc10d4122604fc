#include "engine/live/plot_history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// What a stretch keeps: each line's lowest and highest, a gap, and the two ends of the whole.
enum { MOST_KEPT = 2 * PLOT_MAX_LINES + 3 };

bool history_create(History *history) {
    *history = (History){.samples = malloc(HISTORY_CAPACITY * sizeof(Sample))};
    return history->samples;
}

void history_release(History *history) {
    free(history->samples);
}

void history_clear(History *history, size_t line_count) {
    *history = (History){.samples = history->samples, .line_count = line_count};
}

void history_add(History *history, Sample sample) {
    if (history->count == HISTORY_CAPACITY) {
        bool has_unsent = history->first_unsent < history->count;
        double unsent_from = has_unsent ? history->samples[history->first_unsent].place : INFINITY;
        history->count = history_thin(history, 0, HISTORY_CAPACITY / 2, history->samples);
        history->first_unsent = history->count;
        while (history->first_unsent && history->samples[history->first_unsent - 1].place >= unsent_from) {
            history->first_unsent--;
        }
    }
    history->samples[history->count++] = sample;
    history->added++;
}

typedef struct Picks {
    size_t indices[MOST_KEPT]; // rising
    size_t count;
} Picks;

static void pick(Picks *picks, size_t index) {
    size_t at = 0;
    while (at < picks->count && picks->indices[at] < index) {
        at++;
    }
    if (at == picks->count || picks->indices[at] != index) {
        memmove(picks->indices + at + 1, picks->indices + at, (picks->count++ - at) * sizeof index);
        picks->indices[at] = index;
    }
}

static void pick_peaks(const History *history, size_t begin, size_t end, Picks *picks) {
    size_t gap = end;
    for (size_t line = 0; line < history->line_count; line++) {
        size_t lowest = end, highest = end;
        for (size_t i = begin; i < end; i++) {
            double value = history->samples[i].values[line];
            if (!isfinite(value)) {
                gap = i < gap ? i : gap;
                continue;
            }
            lowest = lowest == end || value < history->samples[lowest].values[line] ? i : lowest;
            highest = highest == end || value > history->samples[highest].values[line] ? i : highest;
        }
        if (lowest < end) {
            pick(picks, lowest);
            pick(picks, highest);
        }
    }
    if (gap < end) {
        pick(picks, gap);
    }
}

size_t history_thin(const History *history, size_t first, size_t most, Sample *out) {
    const Sample *samples = history->samples;
    size_t last = history->count - 1, kept = 0;
    if (history->count - first <= most) {
        memmove(out, samples + first, (history->count - first) * sizeof *out);
        return history->count - first;
    }
    size_t stretches = (most - 2) / (2 * history->line_count + 1);
    double start = samples[first].place, length = (samples[last].place - start) / (double)stretches;
    for (size_t stretch = 1, end = first; stretch <= stretches; stretch++) {
        size_t begin = end;
        double limit = start + (double)stretch * length;
        while (end <= last && (stretch == stretches || samples[end].place <= limit)) {
            end++;
        }
        Picks picks = {0};
        pick_peaks(history, begin, end, &picks);
        if (stretch == 1) {
            pick(&picks, first);
        }
        if (begin <= last && end > last) {
            pick(&picks, last);
        }
        for (size_t i = 0; i < picks.count; i++) {
            out[kept++] = samples[picks.indices[i]];
        }
    }
    return kept;
}
