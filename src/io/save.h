// Streams bytes from the GPU into a file, through a format's encoder.
#pragma once

#include "orrery/orrery.h"

typedef struct Feed {
    orr_sim *sim;
    orr_download *download;
    const uint8_t *piece;
    uint64_t start, end; // where the piece lies in the whole
    bool failed;
} Feed;

// Waits for the piece that holds the byte at `offset`, which may only move forward, and points at that byte.
// Returns NULL if the download has failed.
const uint8_t *feed_at(Feed *feed, uint64_t offset);

// Returns false, with errno set unless the feed has failed. Must not allocate from the simulation's heap.
typedef bool Encoder(Feed *feed, FILE *file, const void *context);

// Call it within sim_enter.
orr_status save_download(orr_sim *sim, const orr_download_desc *desc, const char *path, Encoder *encode,
                         const void *context);
