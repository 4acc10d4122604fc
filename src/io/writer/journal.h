// A text file that gains lines as frames go by, and is whole after each addition. The first number on a line
// is its frame.
#pragma once

#include "io/writer/provenance.h"
#include "io/writer/track.h"

#include <sys/types.h>

typedef struct Journal {
    Track *track;
    const char *head, *foot;
    FILE *file; // NULL until there is a line, so that a run that fails at once leaves an older file alone
    bool is_regular, is_broken;
    off_t size; // without the foot
    JournalMark *mark;
} Journal;

// Whether a file is the resumed run's, where its checkpoint has no checksum to tell by. `line` is the file's
// for the checkpoint's frame, or NULL. `may_be_own` is false if that run is known to have kept no such file.
typedef bool OwnershipTest(Track *track, const char *line, bool may_be_own);

// Prepares a file whose lines lie between `head` and `foot`. Where the track begins past frame 0, keeps what
// an existing file holds up to there, and refuses a file of another run or with frames missing. `is_own_file`
// may be NULL.
bool journal_open(Journal *journal, Track *track, const char *head, const char *foot,
                  OwnershipTest *is_own_file);
// Appends whole lines. Returns false, having reported why the first time, once the file cannot be written.
// The lines are then kept in the mark's `owed`, for a resumed run to write.
bool journal_add(Journal *journal, const char *lines);
void journal_release(Journal *journal);
