// A simulation's source files, each read from the host once, so that later edits cannot mix with them.
#pragma once

#include "base/map.h"
#include "base/source.h"
#include "engine/core/core.h"

typedef struct SourceRead {
    const char *name;
    const Source *source;
} SourceRead;

typedef struct Sources {
    Core *core;
    LIST(SourceRead) read; // in the order of reading
    orr_files files;
    Map by_name;
    SourceLoader loader;
    // For a look ahead. It reports no missing file, and leaves `read` and `fingerprint` as they are, since
    // stored checkpoints and sweep tables depend on the order of reading.
    SourceLoader previewer;
    uint64_t fingerprint; // a hash of the texts read so far
} Sources;

// Call it once `core` and `files` are set. Every text that is read lasts as long as the simulation.
void sources_open(Sources *sources);
// Reads schema.ts, or the file that the host named. Returns NULL after reporting why it cannot.
const Source *sources_load_schema(Sources *sources);
// Opens a file that a resource's `data` names. Returns false after reporting why it cannot be read.
bool sources_open_data(Sources *sources, const char *name, Span wanted_at, orr_data *data);
// The file's name with its folder, as messages show it. In scratch memory.
const char *sources_path(Sources *sources, const char *name);
// Files for loading another simulation from the texts as they were read here, whatever has been saved since.
// Valid as long as `sources`.
orr_files sources_lend(Sources *sources);
