// Tells whether a file that is to be continued is the run's own, and how much of it stays.
#pragma once

#include "io/writer/journal.h"

// Opens the file if it has anything, and sets the journal's size and mark. False after reporting why not.
bool journal_take_up_past(Journal *journal, OwnershipTest *is_own_file);

// UINT64_MAX for a line with no number.
uint64_t frame_of_line(const char *line);
// A run's last frame is recorded even between two intervals, which an unbroken run would not have done.
bool mark_is_due(const JournalMark *mark, uint64_t frame);
void mark_count(JournalMark *mark, const char *lines, size_t length);
