#include "io/journal.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// A run's last frame is recorded even between two intervals, which an unbroken run would not have done.
static void keep_earlier_lines(Journal *journal) {
    Track *track = journal->track;
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length;
         (length = getline(&line, &capacity, journal->file)) > 0 && line[length - 1] == '\n';) {
        const char *digits = strpbrk(line, "0123456789");
        uint64_t frame = digits ? strtoull(digits, NULL, 10) : UINT64_MAX;
        if (frame > track->first_frame ||
            (frame == track->first_frame && track->desc.every && frame % track->desc.every)) {
            break;
        }
        journal->size += length;
        track->has_taken = true;
        track->last_frame = frame;
    }
    free(line);
}

bool journal_open(Journal *journal, Track *track, const char *head, const char *foot) {
    const char *path = track->desc.path;
    struct stat status;
    bool exists = !stat(path, &status);
    *journal = (Journal){.track = track,
                         .head = arena_string(track->arena, head),
                         .foot = foot,
                         .is_regular = !path_is_stream(path),
                         .size = (off_t)strlen(head)};
    if (!track->first_frame || !exists || !journal->is_regular || !status.st_size) {
        return true;
    }
    char *found = ARENA_ARRAY(track->arena, char, strlen(head) + 1);
    if (!(journal->file = fopen(path, "r+be"))) {
        return track_cannot_write(track, path);
    }
    if (!fread(found, strlen(head), 1, journal->file) || strcmp(found, head) != 0) {
        diag_error(sim_diags(track->sim), (Span){0},
                   "cannot continue `%s`: it begins unlike what this run writes", path);
        diag_mend(sim_diags(track->sim), "give the resumed run another file");
        return false;
    }
    keep_earlier_lines(journal);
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

bool journal_add(Journal *journal, const char *lines) {
    const char *path = journal->track->desc.path;
    if (!*lines) {
        return true;
    }
    if (!journal->file &&
        (!(journal->file = journal->is_regular ? fopen(path, "wbe") : output_open_directly(path)) ||
         !write_all(journal, journal->head, 0))) {
        return track_cannot_write(journal->track, path);
    }
    off_t before = journal->size;
    journal->size += (off_t)strlen(lines);
    if (write_all(journal, lines, before) && end_here(journal)) {
        return true;
    }
    track_cannot_write(journal->track, path);
    journal->size = before;
    end_here(journal);
    return false;
}

void journal_release(Journal *journal) {
    if (journal->file) {
        fclose(journal->file);
    }
}
