// Buffers, textures and pictures on their way to the host, in pieces, so that memory stays small.
#pragma once

#include "orrery/results.h"

// ORR_OK once every picture that was asked for has been drawn, so that the simulation may move on.
orr_status downloads_capture(orr_sim *sim);
// The host memory that it holds.
uint64_t download_cost(const orr_download *download);
void downloads_release(orr_sim *sim);
