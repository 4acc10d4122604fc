#include "io/writer/journal_past.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <sys/stat.h>

// What an existing file holds up to the present frame.
typedef struct Past {
    JournalMark kept;
    const JournalMark *match; // the longest of the run's marks that the file begins with
    uint64_t last_frame;      // of those lines; 0 if there is none
    uint64_t next_frame;      // of the line after them; 0 if there is none
    const char *present_line; // or NULL
    bool keeps_present_line;
} Past;

uint64_t frame_of_line(const char *line) {
    const char *digits = strpbrk(line, "0123456789");
    return digits ? strtoull(digits, NULL, 10) : UINT64_MAX;
}

bool mark_is_due(const JournalMark *mark, uint64_t frame) {
    return !mark->every || frame % mark->every == 0;
}

void mark_count(JournalMark *mark, const char *lines, size_t length) {
    mark->size += length;
    mark->sum = libdeflate_crc32(mark->sum, lines, length);
}

// The run's latest mark for the journal's subject, with the size and sum of `equal` if that is given. Or
// NULL.
static const JournalMark *find_mark(const Journal *journal, const JournalMark *equal) {
    const Provenance *provenance = provenance_of(journal->track->sim);
    size_t inherited = provenance->inherited.count;
    for (size_t i = inherited + provenance->marks.count; i-- > 0;) {
        const JournalMark *mark =
            i < inherited ? provenance->inherited.items[i] : provenance->marks.items[i - inherited];
        if ((!equal || (mark->size == equal->size && mark->sum == equal->sum)) &&
            !strcmp(mark->subject, journal->mark->subject)) {
            return mark;
        }
    }
    return NULL;
}

static void note_line(const Journal *journal, Past *past, Text *line) {
    uint64_t frame = frame_of_line(text_string(line)), present = journal->track->first_frame;
    if (frame > present) {
        past->next_frame = frame;
        return;
    }
    JournalMark longer = past->kept;
    mark_count(&longer, line->bytes, line->length);
    const JournalMark *match = find_mark(journal, &longer);
    bool stays = frame < present || match || mark_is_due(journal->mark, frame);
    past->match = match ? match : past->match;
    past->kept = stays ? longer : past->kept;
    past->last_frame = frame;
    past->present_line = frame == present ? arena_string(line->arena, line->bytes) : NULL;
    past->keeps_present_line = frame == present && stays;
}

static Past read_past(const Journal *journal) {
    Past past = {.kept = *journal->mark, .match = find_mark(journal, journal->mark)};
    Text line = {.arena = sim_scratch(journal->track->sim)};
    for (char part[BUFSIZ]; !past.next_frame && fgets(part, sizeof part, journal->file);) {
        text_add(&line, part);
        if (line.length && line.bytes[line.length - 1] == '\n') {
            note_line(journal, &past, &line);
            line.length = 0;
        }
    }
    return past;
}

static bool refuse(const Journal *journal, const char *reason) {
    Diags *diags = sim_diags(journal->track->sim);
    diag_error(diags, (Span){0}, "cannot continue `%s`: %s", journal->track->desc.path, reason);
    diag_mend(diags, "give the resumed run another file");
    return false;
}

static bool is_own(const Journal *journal, const Past *past, OwnershipTest *is_own_file) {
    Track *track = journal->track;
    const JournalMark *known = find_mark(journal, NULL);
    if (!past->last_frame) {
        // An earlier try from this checkpoint began the file, which loses only what is now made again.
        uint64_t every = journal->mark->every;
        return !every || past->next_frame == UINT64_MAX || past->next_frame <= track->first_frame + every;
    }
    if (past->match && past->match->size) {
        return true;
    }
    if (known && known->size) {
        return false;
    }
    bool may_be_own = known || provenance_of(track->sim)->format == 1;
    return is_own_file ? is_own_file(track, past->present_line, may_be_own) : may_be_own;
}

// Lines that the run could not write go first, when the next are added.
static void take_on_debt(const Journal *journal, const JournalMark *mark) {
    if (mark && mark->owed.length) {
        text_add_bytes(&journal->mark->owed, mark->owed.bytes, mark->owed.length);
    }
}

static bool continue_file(Journal *journal, OwnershipTest *is_own_file) {
    Track *track = journal->track;
    Past past = read_past(journal);
    const JournalMark *match = past.match;
    // A run that was not resumed starts its files anew, unless it has written them itself.
    if (!provenance_of(track->sim)->path && !(match && match->size)) {
        return true;
    }
    if (!is_own(journal, &past, is_own_file)) {
        return refuse(journal, "it is of another run than the checkpoint, or has been changed");
    }
    bool is_in_debt = match && match->owed.length;
    uint64_t every = match ? match->every : journal->mark->every;
    if (!is_in_debt && past.last_frame && every && track->first_frame / every * every > past.last_frame) {
        return refuse(journal,
                      arena_format(sim_scratch(track->sim),
                                   "it ends at frame %" PRIu64 ", and the run goes on from frame %" PRIu64,
                                   past.last_frame, track->first_frame));
    }
    const JournalMark *kept = is_in_debt ? match : &past.kept;
    journal->mark->size = kept->size;
    journal->mark->sum = kept->sum;
    journal->size += (off_t)kept->size;
    take_on_debt(journal, match);
    track->has_taken = is_in_debt ? mark_is_due(match, track->first_frame) : past.keeps_present_line;
    track->last_frame = track->first_frame;
    return true;
}

bool journal_take_up_past(Journal *journal, OwnershipTest *is_own_file) {
    Track *track = journal->track;
    struct stat status;
    if (stat(track->desc.path, &status) || !status.st_size) {
        take_on_debt(journal, find_mark(journal, NULL));
        return true;
    }
    size_t length = strlen(journal->head);
    char *found = ARENA_ARRAY(track->arena, char, length + 1);
    if (!(journal->file = fopen(track->desc.path, "r+be"))) {
        return track_cannot_write(track, track->desc.path);
    }
    if (!fread(found, length, 1, journal->file) || strcmp(found, journal->head) != 0) {
        return refuse(journal, "it begins unlike what this run writes");
    }
    return continue_file(journal, is_own_file);
}
