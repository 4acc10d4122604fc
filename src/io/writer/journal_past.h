// Tells whether a file that is to be continued is the run's own, and how much of it stays.
#pragma once

#include "io/writer/journal.h"

// Opens the file if it has anything, and sets the journal's size and mark. False after reporting why not.
bool journal_take_up_past(Journal *journal, OwnershipTest *is_own_file);

// The frame that a line records, which is its first number; UINT64_MAX if it has none.
uint64_t frame_of_line(const char *line);
// Whether the frame falls on the file's interval. A run's last frame is recorded even when it does not, which
// an unbroken run would not have done.
bool mark_is_due(const JournalMark *mark, uint64_t frame);
// Adds these bytes to the mark's size and checksum.
void mark_count(JournalMark *mark, const char *lines, size_t length);
