// Opens a checkpoint and reads its sections, trusting none of it.
#include "io/checkpoint/checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAGIC_BYTES = sizeof CHECKPOINT_MAGIC - 1, MAX_LOADED_BYTES = 512 << 20, MAX_SECTIONS = 1 << 20 };

bool checkpoint_fail(orr_checkpoint *checkpoint, const char *format, ...) {
    Text text = {.arena = &checkpoint->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&text, format, arguments);
    va_end(arguments);
    checkpoint->error = text_string(&text);
    return false;
}

bool checkpoint_guard(orr_checkpoint *checkpoint, void (*body)(void *context), void *context) {
    if (!heap_guard(&checkpoint->heap, body, context)) {
        checkpoint->error = "memory has run out";
    }
    return !checkpoint->error;
}

// Returns the problem, or NULL.
static const char *read_at(int file, uint64_t offset, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got <= 0) {
            return got ? strerror(errno) : "it is truncated";
        }
        done += (size_t)got;
    }
    return NULL;
}

static bool read_or_fail(orr_checkpoint *checkpoint, uint64_t offset, void *bytes, size_t size) {
    const char *problem = read_at(checkpoint->file, offset, bytes, size);
    return !problem || checkpoint_fail(checkpoint, "%s", problem);
}

static bool has_magic(int file) {
    char magic[MAGIC_BYTES];
    return !read_at(file, 0, magic, sizeof magic) && !memcmp(magic, CHECKPOINT_MAGIC, sizeof magic);
}

bool orr_is_checkpoint(const char *path) {
    struct stat status;
    int file = !stat(path, &status) && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    bool is_one = file >= 0 && has_magic(file);
    if (file >= 0) {
        close(file);
    }
    return is_one;
}

// Sections are read in any order, so what comes down a pipe is first kept in a file. Returns its descriptor.
static int spool(int pipe) {
    FILE *copy = tmpfile();
    char piece[BUFSIZ];
    ssize_t got = -1;
    while (copy && (got = read(pipe, piece, sizeof piece)) > 0 && fwrite(piece, (size_t)got, 1, copy)) {
    }
    int file = !got && !fflush(copy) ? fcntl(fileno(copy), F_DUPFD_CLOEXEC, 0) : -1, cause = errno;
    if (copy) {
        fclose(copy);
    }
    close(pipe);
    errno = cause;
    return file;
}

static bool open_file(orr_checkpoint *checkpoint, uint64_t *size) {
    struct stat status;
    checkpoint->file = open(checkpoint->path, O_RDONLY | O_CLOEXEC);
    if (checkpoint->file >= 0 && !fstat(checkpoint->file, &status) && S_ISFIFO(status.st_mode)) {
        checkpoint->file = spool(checkpoint->file);
    }
    if (checkpoint->file < 0 || fstat(checkpoint->file, &status)) {
        return checkpoint_fail(checkpoint, "%s", strerror(errno));
    }
    *size = (uint64_t)status.st_size;
    if (!has_magic(checkpoint->file)) {
        return checkpoint_fail(checkpoint, "it is not an Orrery checkpoint");
    }
    // Every WebGPU host is little-endian.
    return read_or_fail(checkpoint, MAGIC_BYTES, &checkpoint->format, sizeof checkpoint->format) &&
           ((checkpoint->format >= 1 && checkpoint->format <= CHECKPOINT_FORMAT) ||
            checkpoint_fail(checkpoint, "its format has version %u, and this release reads versions 1 to %d",
                            checkpoint->format, CHECKPOINT_FORMAT));
}

static bool find_sections(orr_checkpoint *checkpoint, uint64_t file_size) {
    for (uint64_t at = MAGIC_BYTES + sizeof(uint32_t); at < file_size;) {
        Section section = {.offset = at + sizeof section.size};
        if (!read_or_fail(checkpoint, at, &section.size, sizeof section.size)) {
            return false;
        }
        if (section.size > file_size || checkpoint->sections.count == MAX_SECTIONS) {
            return checkpoint_fail(checkpoint, "it is truncated or damaged");
        }
        if (!read_or_fail(checkpoint, section.offset + section.size, &section.sum, sizeof section.sum)) {
            return false;
        }
        LIST_ADD(&checkpoint->arena, checkpoint->sections, section);
        at = section.offset + section.size + sizeof section.sum;
    }
    return checkpoint->sections.count >= (checkpoint->format == 1 ? SECTION_SCRIPT : LEADING_SECTIONS) ||
           checkpoint_fail(checkpoint, "it is truncated");
}

SectionReader section_reader(orr_checkpoint *checkpoint, size_t section, const char *what) {
    return (SectionReader){
        .checkpoint = checkpoint, .what = what, .section = checkpoint->sections.items[section]};
}

bool section_read(SectionReader *reader, void *bytes, size_t size) {
    if (!read_or_fail(reader->checkpoint, reader->section.offset + reader->done, bytes, size)) {
        return false;
    }
    reader->sum = libdeflate_crc32(reader->sum, bytes, size);
    reader->done += size;
    return reader->done < reader->section.size || reader->sum == reader->section.sum ||
           checkpoint_fail(reader->checkpoint, "it is damaged: the checksum of `%s` is wrong", reader->what);
}

const char *section_load(orr_checkpoint *checkpoint, Arena *arena, size_t section, const char *what) {
    SectionReader reader = section_reader(checkpoint, section, what);
    if (reader.section.size > MAX_LOADED_BYTES) {
        checkpoint_fail(checkpoint, "it is damaged: `%s` has an impossible size", what);
        return NULL;
    }
    char *bytes = arena_alloc(arena, reader.section.size + 1, 1);
    return section_read(&reader, bytes, reader.section.size) ? bytes : NULL;
}

// Gives the text, or NULL after setting the error.
static const char *load_json(orr_checkpoint *checkpoint, size_t section, const char *what, json_t **json) {
    const char *text = section_load(checkpoint, &checkpoint->arena, section, what);
    *json = text ? json_loads(text, JSON_DECODE_INT_AS_REAL, NULL) : NULL;
    if (text && !json_is_object(*json)) {
        checkpoint_fail(checkpoint, "its %s is damaged, or memory has run out", what);
        return NULL;
    }
    return text;
}

static void read_file(void *context) {
    orr_checkpoint *checkpoint = context;
    checkpoint->path = arena_string(&checkpoint->arena, checkpoint->path);
    uint64_t size = 0;
    if (open_file(checkpoint, &size) && find_sections(checkpoint, size) &&
        (checkpoint->origin_text = load_json(checkpoint, SECTION_ORIGIN, "origin", &checkpoint->origin)) &&
        load_json(checkpoint, SECTION_CONTENTS, "list of contents", &checkpoint->contents) &&
        (checkpoint->format == 1 || load_json(checkpoint, SECTION_STATE, "state", &checkpoint->state))) {
        checkpoint_read_contents(checkpoint);
    }
}

orr_checkpoint *checkpoint_open(const char *path) {
    orr_checkpoint *checkpoint = calloc(1, sizeof *checkpoint);
    if (checkpoint) {
        *checkpoint = (orr_checkpoint){.arena.heap = &checkpoint->heap, .path = path, .file = -1};
        checkpoint_guard(checkpoint, read_file, checkpoint);
    }
    return checkpoint;
}

void orr_checkpoint_close(orr_checkpoint *checkpoint) {
    if (!checkpoint) {
        return;
    }
    if (checkpoint->file >= 0) {
        close(checkpoint->file);
    }
    json_decref(checkpoint->origin);
    json_decref(checkpoint->contents);
    json_decref(checkpoint->state);
    heap_release(&checkpoint->heap);
    free(checkpoint);
}

const char *orr_checkpoint_error(const orr_checkpoint *checkpoint) {
    return checkpoint->error;
}

uint32_t orr_checkpoint_format(const orr_checkpoint *checkpoint) {
    return checkpoint->format;
}

const char *orr_checkpoint_origin_json(const orr_checkpoint *checkpoint) {
    return checkpoint->origin_text ? checkpoint->origin_text : "{}";
}

// The descriptor keeps the bytes, even once a newer checkpoint has taken the file's name.
typedef struct OpenInput {
    int file;
    uint64_t offset;
} OpenInput;

static const char *read_input(void *context, uint64_t offset, void *bytes, size_t size) {
    const OpenInput *input = context;
    return read_at(input->file, input->offset + offset, bytes, size);
}

static void close_input(void *input) {
    close(((OpenInput *)input)->file);
    free(input);
}

const char *checkpoint_open_input(const orr_checkpoint *checkpoint, const StoredInput *input,
                                  orr_data *data) {
    const Section *section = &checkpoint->sections.items[input->section];
    OpenInput *opened = malloc(sizeof *opened);
    if (!opened || (opened->file = fcntl(checkpoint->file, F_DUPFD_CLOEXEC, 0)) < 0) {
        free(opened);
        return strerror(errno);
    }
    opened->offset = section->offset;
    *data =
        (orr_data){read_input, close_input, opened, section->size, input->width, input->height, input->bits};
    return NULL;
}
