// Writes a file whole or not at all: beside its place, and then renamed into it.
#include "io/disk/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct orr_output {
    FILE *stream;
    bool replaces;
    char target[PATH_MAX + 16];
    char draft[PATH_MAX + 64]; // empty when the target is written directly
};

static FILE *create_draft(orr_output *output) {
    const char *slash = strrchr(output->target, '/');
    int folder_length = slash ? (int)(slash + 1 - output->target) : 0;
    for (unsigned attempt = 0;; attempt++) {
        snprintf(output->draft, sizeof output->draft, "%.*sorrery-%ld-%u.part", folder_length, output->target,
                 (long)getpid(), attempt);
        FILE *stream = fopen(output->draft, "wbxe");
        if (stream || errno != EEXIST) {
            return stream;
        }
    }
}

// Standard output may be a socket, which has no name to open, or a file that others write too.
FILE *output_open_directly(const char *path) {
    return strcmp(path, "/dev/stdout") ? fopen(path, "abe")
                                       : fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "wb");
}

bool path_is_stream(const char *path) {
    struct stat status;
    return !strcmp(path, "/dev/stdout") || (!stat(path, &status) && !S_ISREG(status.st_mode));
}

static FILE *open_stream(orr_output *output, const char *path) {
    if (path_is_stream(path)) {
        return output_open_directly(path);
    }
    struct stat old;
    if (stat(path, &old)) {
        if (errno != ENOENT || !*path) {
            return NULL;
        }
        snprintf(output->target, sizeof output->target, "%s", path);
        return create_draft(output);
    }
    output->replaces = true;
    FILE *stream = !access(path, W_OK) && realpath(path, output->target) ? create_draft(output) : NULL;
    if (stream) {
        // Some file systems keep no permissions, which is no reason to lose the file.
        (void)fchmod(fileno(stream), old.st_mode & 0777);
    }
    return stream;
}

orr_output *orr_output_open(const char *path) {
    orr_output *output = calloc(1, sizeof *output);
    if (output) {
        output->stream = open_stream(output, path);
    }
    if (output && !output->stream) {
        free(output);
        return NULL;
    }
    return output;
}

FILE *orr_output_stream(orr_output *output) {
    return output->stream;
}

const char *output_present_path(const orr_output *output) {
    return output->draft;
}

void output_divert(orr_output *output, const char *ending) {
    size_t length = strlen(output->target);
    snprintf(output->target + length, sizeof output->target - length, "%s", ending);
}

void orr_output_abandon(orr_output *output) {
    int cause = errno;
    if (output->stream) {
        fclose(output->stream);
    }
    if (output->draft[0]) {
        unlink(output->draft);
    }
    free(output);
    errno = cause;
}

bool orr_output_commit(orr_output *output) {
    FILE *stream = output->stream;
    // Waiting for the disk is worth its time only where a power cut could cost an older file.
    bool whole = !fflush(stream) && !ferror(stream) && (!output->replaces || !fsync(fileno(stream)));
    if (whole) {
        output->stream = NULL;
        whole = !fclose(stream) && (!output->draft[0] || !rename(output->draft, output->target));
    }
    if (whole) {
        free(output);
    } else {
        orr_output_abandon(output);
    }
    return whole;
}
