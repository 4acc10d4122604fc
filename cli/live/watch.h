// Notices when a file that a simulation read, or looked for in vain, has changed.
//
// It compares each name's status, which works on every system, over network disks, and for editors that save
// by renaming.
#pragma once

#include "common.h"

// Start one as (Watch){0}.
typedef struct Watch {
    struct WatchedFile *files;
    size_t count;
} Watch;

// Opens a folder as orr_files_open does. The files that are read through it replace those being watched, and
// data files are added to them.
orr_files watch_files(Watch *watch, const char *path);
// Also watches a data file that was opened by its own path.
void watch_add_data(Watch *watch, const char *path);
// Whether any differs from when it was read or last looked at. Sets `*has_new_data` if a data file does.
bool watch_look(Watch *watch, bool *has_new_data);
void watch_release(Watch *watch);
