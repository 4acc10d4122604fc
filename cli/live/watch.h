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

// orr_files_open, except that the files read through it replace those being watched.
orr_files watch_files(Watch *watch, const char *path);
// Whether any differs from when it was read or last looked at.
bool watch_look(Watch *watch);
void watch_release(Watch *watch);
