#include "io/writer/journal.h"

#include "io/writer/journal_past.h"

#include <unistd.h>

bool journal_open(Journal *journal, Track *track, const char *head, const char *foot,
                  OwnershipTest *is_own_file) {
    Provenance *provenance = provenance_of(track->sim);
    *journal = (Journal){.track = track,
                         .head = arena_string(track->arena, head),
                         .foot = foot,
                         .is_regular = !path_is_stream(track->desc.path),
                         .size = (off_t)strlen(head),
                         .mark = ARENA_NEW(provenance->arena, JournalMark)};
    *journal->mark = (JournalMark){.subject = track->resource ? track->resource->name : "",
                                   .every = track->desc.every,
                                   .owed.arena = provenance->arena};
    if (!journal->is_regular) {
        return true;
    }
    if (track->first_frame && !journal_take_up_past(journal, is_own_file)) {
        return false;
    }
    LIST_ADD(provenance->arena, provenance->marks, journal->mark);
    return true;
}

static bool write_all(const Journal *journal, const char *text, off_t offset) {
    int file = fileno(journal->file);
    for (size_t size = strlen(text), done = 0; done < size;) {
        ssize_t wrote = journal->is_regular ? pwrite(file, text + done, size - done, offset + (off_t)done)
                                            : write(file, text + done, size - done);
        if (wrote < 0 && errno != EINTR) {
            return false;
        }
        done += wrote < 0 ? 0 : (size_t)wrote;
    }
    return true;
}

static bool end_here(const Journal *journal) {
    return !journal->is_regular ||
           (write_all(journal, journal->foot, journal->size) &&
            !ftruncate(fileno(journal->file), journal->size + (off_t)strlen(journal->foot)));
}

// Leaves the file as it was if that fails, with errno set.
static bool append(Journal *journal, const char *lines) {
    const char *path = journal->track->desc.path;
    bool is_new = !journal->file;
    if (is_new && !(journal->file = journal->is_regular ? fopen(path, "wbe") : output_open_directly(path))) {
        return false;
    }
    bool has_head = !is_new || write_all(journal, journal->head, 0);
    off_t before = journal->size;
    journal->size += (off_t)strlen(lines);
    if (has_head && write_all(journal, lines, before) && end_here(journal)) {
        return true;
    }
    int cause = errno;
    journal->size = has_head ? before : 0;
    journal->foot = has_head ? journal->foot : "";
    end_here(journal);
    errno = cause;
    return false;
}

bool journal_add(Journal *journal, const char *lines) {
    JournalMark *mark = journal->mark;
    if (!journal->is_broken && mark->owed.length) {
        lines = arena_format(sim_scratch(journal->track->sim), "%s%s", text_string(&mark->owed), lines);
        mark->owed.length = 0;
    }
    if (!journal->is_broken && *lines && !append(journal, lines)) {
        journal->is_broken = !track_cannot_write(journal->track, journal->track->desc.path);
    }
    // Only a run's last line can be off the schedule, and a resumed run drops it.
    size_t length = strlen(lines), last = length ? length - 1 : 0;
    while (last && lines[last - 1] != '\n') {
        last--;
    }
    length = mark_is_due(mark, frame_of_line(lines + last)) ? length : last;
    if (journal->is_broken) {
        text_add_bytes(&mark->owed, lines, length);
    } else {
        mark_count(mark, lines, length);
    }
    return !journal->is_broken;
}

void journal_release(Journal *journal) {
    if (journal->file) {
        fclose(journal->file);
    }
}
