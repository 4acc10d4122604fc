// A text file that gains lines as frames go by, and is whole after each addition. The first number on a line
// is its frame.
#pragma once

#include "io/track.h"

#include <sys/types.h>

typedef struct Journal {
    Track *track;
    const char *head, *foot;
    FILE *file; // NULL until there is a line, so that a run that fails at once leaves an older file alone
    bool is_regular;
    off_t size; // without the foot
} Journal;

// Where the track begins past frame 0, keeps what an existing file holds up to there.
bool journal_open(Journal *journal, Track *track, const char *head, const char *foot);
bool journal_add(Journal *journal, const char *lines);
void journal_release(Journal *journal);
