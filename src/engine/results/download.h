// Buffers, textures and pictures on their way to the host, in pieces, so that memory stays small.
#pragma once

#include "engine/view/view.h"
#include "orrery/results.h"

typedef struct Downloads {
    // Given by its owner.
    Core *core;
    Compute *compute;
    Views *views;

    orr_download *first; // of a list of all, open or ended
} Downloads;

// Starts a download, which is valid until orr_download_end. `*download` may be set even if this fails, and
// must then be ended too.
orr_status downloads_begin(Downloads *downloads, const orr_download_desc *desc, orr_download **download);
// ORR_OK once every picture that was asked for has been drawn, so that the simulation may move on.
orr_status downloads_capture(Downloads *downloads);
// The bytes of host memory that it holds.
uint64_t download_cost(const orr_download *download);
// Releases all that they have on the device.
void downloads_release(Downloads *downloads);
