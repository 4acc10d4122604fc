// A simulation's source files, each read from the host once, so that later edits cannot mix with them.
#pragma once

#include "base/map.h"
#include "base/source.h"
#include "orrery/sim.h"

typedef struct SourceRead {
    const char *name;
    const Source *source;
} SourceRead;

typedef struct Sources {
    LIST(SourceRead) read;
    orr_files files;
    Map by_name;
    SourceLoader loader;
    uint64_t fingerprint; // of the texts read so far
} Sources;

void sources_open(orr_sim *sim);
const Source *sources_load_schema(orr_sim *sim);
// A file that a resource's `data` names. Returns false after reporting why it cannot be read.
bool sources_open_data(orr_sim *sim, const char *name, Span wanted_at, orr_data *data);
// As it stands in messages.
const char *sources_path(orr_sim *sim, const char *name);
// For loading another simulation from the texts as they were read here, whatever has been saved since.
orr_files sources_lend(Sources *sources);
