// The canvases as a stream of JPEG pictures, drawn only while a page wants one and encoded on another thread.
#pragma once

#include "live/hub.h"

typedef struct Video Video;

Video *video_start(Hub *hub);
void video_stop(Video *video);

// Draws each canvas whose last picture is not of this version, unless that one is still on its way.
// One that stays the same for a few calls is sent once more, finer.
void video_capture(Video *video, orr_sim *sim, uint32_t version);
// Passes on what the GPU has finished. Returns whether more is to come.
bool video_collect(Video *video);
// Ends the downloads that are under way. Call it before the simulation is destroyed.
void video_abandon(Video *video);
