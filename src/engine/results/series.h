// Readbacks frame by frame. The device gathers rows in blocks, so that no frame waits for its own.
#pragma once

#include "engine/compute/resources.h"

// Call it beside each copy to a readback, once there is a series.
void series_note_copy(orr_sim *sim, GpuHandle from, Resource *readback);
