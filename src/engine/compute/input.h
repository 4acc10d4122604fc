// The files that give resources their first contents.
#pragma once

#include "data/reader.h"

typedef struct Input {
    orr_data file; // with no `read` if the resource starts as zeros
    const char *path;
    Span at;
    bool is_due, has_been_fed;
} Input;

// The file that is on its way to the device.
typedef struct InputFeed {
    Arena arena;
    DataReader *reader;
    bool is_due;
} InputFeed;

// Opens and checks each file that the schema names.
bool inputs_open(orr_sim *sim);
void inputs_close(orr_sim *sim);
// For a resource that has just been created or cleared.
void input_make_due(orr_sim *sim, Input *input);
// ORR_OK once every due file is on the device, in every state of its resource.
orr_status inputs_feed(orr_sim *sim);
