#include "sweep/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Room beyond the header's own length, which bounds the memory that reading a stranger's file can take.
enum { LONGEST_ROW_PER_HEADER_BYTE = 16, LONGEST_ROW_EXTRA = 4 << 20 };

static bool refuse(Ledger *ledger, const char *what, const char *mend) {
    Session session = {0};
    char *text = format_text("`%s` %s", ledger->path, what);
    session_report(&session, &(orr_message){.text = text, .mend = mend});
    free(text);
    session_end(&session);
    ledger->is_broken = true;
    return false;
}

static bool refuse_writing(Ledger *ledger) {
    char *what = format_text("cannot be written: %s", strerror(errno));
    refuse(ledger, what,
           ledger->done ? "once it can, the same command goes on from the rows that it holds" : NULL);
    free(what);
    return false;
}

// One write, so that a kill leaves the line whole or absent.
static bool append(Ledger *ledger, const char *text) {
    char *line = format_text("%s\n", text);
    size_t length = strlen(line), written = 0;
    for (ssize_t count = 1; written < length && count > 0; written += count > 0 ? (size_t)count : 0) {
        count =
            pwrite(fileno(ledger->file), line + written, length - written, (off_t)(ledger->size + written));
    }
    bool whole = written == length || refuse_writing(ledger);
    free(line);
    ledger->size += whole ? length : 0;
    // If this fails too, the next reading drops the torn line.
    return (whole || !ftruncate(fileno(ledger->file), (off_t)ledger->size)) && whole;
}

static void note_row(Ledger *ledger, uint64_t run, orr_row_kind kind, RowPlace place) {
    ledger->needs_rewriting |= run != ledger->done;
    ledger->rows[run] = place;
    ledger->done++;
    ledger->failed += kind == ORR_ROW_FAILED;
}

static bool take_row(Ledger *ledger, const char *line, bool has_end) {
    uint64_t run = 0;
    orr_row_kind kind = orr_sweep_recognise(ledger->sweep, line, &run);
    if (kind == ORR_ROW_OF_ANOTHER) {
        return refuse(ledger, "holds another sweep: its files, values or options differ",
                      "choose another --out, or remove that file");
    }
    if (kind == ORR_ROW_NONE ? *line && (has_end || !orr_sweep_could_begin_row(ledger->sweep, line))
                             : ledger->rows[run].length) {
        return refuse(ledger, "has lines that this sweep did not write",
                      "choose another --out, or remove those lines");
    }
    if (kind != ORR_ROW_NONE) {
        note_row(ledger, run, kind, (RowPlace){ledger->size, strlen(line)});
    }
    return true;
}

// A header that was cut short counts once it has reached a readback's name.
static bool take_header(Ledger *ledger, const char *line, bool has_end) {
    const char *header = orr_sweep_header(ledger->sweep);
    line += strncmp(line, "\xef\xbb\xbf", 3) ? 0 : 3;
    return !strcmp(line, header) || (!has_end && strchr(line, '.') && !strncmp(line, header, strlen(line))) ||
           refuse(ledger, "exists, and does not have this sweep's columns",
                  "choose another --out, or remove that file");
}

// Leaves `size` at the end of the last line worth keeping, and that line with its end.
static bool read_lines(Ledger *ledger, char *line, int capacity) {
    while (fgets(line, capacity, ledger->file)) {
        uint64_t end = (uint64_t)ftello(ledger->file), done = ledger->done;
        size_t length = strlen(line);
        if (length != end - ledger->size || length == (size_t)capacity - 1) {
            return refuse(ledger, "exists, and is not this sweep's table", "choose another --out");
        }
        bool has_end = line[length - 1] == '\n';
        ledger->needs_rewriting |= line[0] == '\n' || strchr(line, '\r');
        length -= has_end;
        line[length - (length && line[length - 1] == '\r')] = '\0';
        if (!(ledger->size ? take_row : take_header)(ledger, line, has_end)) {
            return false;
        }
        if (has_end || ledger->done > done) {
            ledger->size = end;
        }
        if (!has_end && ledger->size == end) {
            return append(ledger, "");
        }
        if (!has_end) {
            fprintf(stderr, "note: dropping the unfinished last line of `%s`\n", ledger->path);
            return !ftruncate(fileno(ledger->file), (off_t)ledger->size) || refuse_writing(ledger);
        }
    }
    return !ferror(ledger->file) || refuse(ledger, "cannot be read", NULL);
}

static bool open_file(Ledger *ledger) {
    struct stat status;
    if (!stat(ledger->path, &status) && !S_ISREG(status.st_mode)) {
        return refuse(ledger, "is not a regular file, which a sweep needs to go on from",
                      "name a file such as sweep.csv");
    }
    int descriptor = open(ledger->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return refuse_writing(ledger);
    }
    ledger->file = must_have(fdopen(descriptor, "rb"));
    // Some clusters' file systems have no locks, which is no reason to refuse.
    return !flock(descriptor, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK ||
           refuse(ledger, "is being written by another sweep", "wait for that one, or choose another --out");
}

bool ledger_open(Ledger *ledger, orr_sweep *sweep, const char *path) {
    uint64_t count = orr_sweep_count(sweep);
    const char *header = orr_sweep_header(sweep);
    *ledger = (Ledger){.sweep = sweep, .path = path, .rows = must_have(calloc(count, sizeof(RowPlace)))};
    size_t capacity = strlen(header) * LONGEST_ROW_PER_HEADER_BYTE + LONGEST_ROW_EXTRA;
    char *line = must_have(malloc(capacity));
    bool ok = open_file(ledger) && read_lines(ledger, line, (int)capacity) &&
              (ledger->size || append(ledger, header));
    free(line);
    ledger->done_before = ledger->done;
    ledger->progress = progress_begin(count - ledger->done, "runs");
    if (ok && ledger->done && ledger->done < count) {
        fprintf(stderr, "note: going on from the %" PRIu64 " of %" PRIu64 " runs in `%s`\n", ledger->done,
                count, path);
    }
    return ok;
}

bool ledger_next(Ledger *ledger, uint64_t *run) {
    while (!ledger->is_broken && ledger->turn < orr_sweep_count(ledger->sweep)) {
        *run = orr_sweep_run_at(ledger->sweep, ledger->turn++);
        if (!ledger->rows[*run].length) {
            return true;
        }
    }
    return false;
}

void ledger_add(Ledger *ledger, const char *row) {
    uint64_t run = 0;
    orr_row_kind kind = orr_sweep_recognise(ledger->sweep, row, &run);
    RowPlace place = {ledger->size, strlen(row)};
    if (kind < ORR_ROW_OK) {
        refuse(ledger, "cannot take the rows of a rank that has other files or options than rank 0",
               "give every node the same copy of the simulation");
    } else if (!ledger->is_broken && append(ledger, row)) {
        note_row(ledger, run, kind, place);
        progress_show(&ledger->progress, ledger->done - ledger->done_before);
    }
}

static bool rewrite_in_order(Ledger *ledger) {
    orr_output *output = orr_output_open(ledger->path);
    if (!output) {
        return refuse_writing(ledger);
    }
    FILE *stream = orr_output_stream(output);
    fprintf(stream, "%s\n", orr_sweep_header(ledger->sweep));
    for (uint64_t run = 0; run < ledger->done; run++) {
        RowPlace place = ledger->rows[run];
        char *row = must_have(calloc(place.length + 1, 1));
        bool whole =
            pread(fileno(ledger->file), row, place.length, (off_t)place.offset) == (ssize_t)place.length;
        fprintf(stream, "%s\n", row);
        free(row);
        if (!whole) {
            orr_output_abandon(output);
            return refuse(ledger, "was changed while the sweep ran", "run the same command again");
        }
    }
    return orr_output_commit(output) || refuse_writing(ledger);
}

bool ledger_finish(Ledger *ledger) {
    uint64_t count = orr_sweep_count(ledger->sweep);
    progress_erase();
    if (ledger->is_broken || ledger->done < count || (ledger->needs_rewriting && !rewrite_in_order(ledger))) {
        return false;
    }
    fprintf(stderr, "%" PRIu64 " run%s %sin `%s`", count, count == 1 ? "" : "s",
            ledger->done_before == count ? "already " : "", ledger->path);
    if (ledger->failed) {
        fprintf(stderr, "; %" PRIu64 " failed, and the column orrery.error says why", ledger->failed);
    }
    fputc('\n', stderr);
    return !ledger->failed;
}

void ledger_release(Ledger *ledger) {
    if (ledger->file) {
        fclose(ledger->file);
    }
    free(ledger->rows);
}
