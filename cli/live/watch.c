#include "live/watch.h"

#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

// All zero for a file that is absent.
typedef struct Stamp {
    int64_t parts[6];
} Stamp;

typedef struct WatchedFile {
    char *path;
    Stamp stamp;
    bool is_data;
} WatchedFile;

typedef struct Reader {
    orr_files disk;
    Watch *watch;
} Reader;

static Stamp stamp_of(const char *path) {
    struct stat file;
    return stat(path, &file) ? (Stamp){0}
                             : (Stamp){{(int64_t)file.st_ino, file.st_size, file.st_mtim.tv_sec,
                                        file.st_mtim.tv_nsec, file.st_ctim.tv_sec, file.st_ctim.tv_nsec}};
}

// Call it before reading, so that a save in mid-read is noticed. Takes over `path`.
static void add_file(Watch *watch, char *path, bool is_data) {
    for (size_t i = 0; i < watch->count; i++) {
        // A restart opens data files again.
        if (!strcmp(watch->files[i].path, path)) {
            free(path);
            return;
        }
    }
    APPEND(watch->files, watch->count, (WatchedFile){path, stamp_of(path), is_data});
}

void watch_add_data(Watch *watch, const char *path) {
    add_file(watch, format_text("%s", path), true);
}

static const void *read_file(void *context, const char *name, size_t *size, const char **problem) {
    Reader *reader = context;
    add_file(reader->watch, format_text("%s/%s", reader->disk.folder, name), false);
    return reader->disk.read(reader->disk.context, name, size, problem);
}

static bool open_data(void *context, const char *name, orr_data *data, const char **problem) {
    Reader *reader = context;
    add_file(reader->watch, format_text("%s/%s", reader->disk.folder, name), true);
    return reader->disk.open(reader->disk.open_context, name, data, problem);
}

static void close_files(void *context) {
    Reader *reader = context;
    reader->disk.close(reader->disk.context);
    free(reader);
}

orr_files watch_files(Watch *watch, const char *path) {
    // The data files stay, since a version with errors may not get as far as opening them.
    size_t kept = 0;
    for (size_t i = 0; i < watch->count; i++) {
        if (watch->files[i].is_data) {
            watch->files[kept++] = watch->files[i];
        } else {
            free(watch->files[i].path);
        }
    }
    watch->count = kept;
    Reader *reader = must_have(malloc(sizeof *reader));
    reader->watch = watch;
    reader->disk = files_of(path);
    orr_files files = reader->disk;
    files.read = read_file;
    files.close = close_files;
    files.open = open_data;
    files.context = files.open_context = reader;
    return files;
}

bool watch_look(Watch *watch, bool *has_new_data) {
    bool changed = false;
    for (WatchedFile *file = watch->files; file < watch->files + watch->count; file++) {
        Stamp stamp = stamp_of(file->path);
        bool differs = memcmp(&stamp, &file->stamp, sizeof stamp) != 0;
        changed |= differs;
        *has_new_data |= differs && file->is_data;
        file->stamp = stamp;
    }
    return changed;
}

void watch_release(Watch *watch) {
    for (size_t i = 0; i < watch->count; i++) {
        free(watch->files[i].path);
    }
    free(watch->files);
    *watch = (Watch){0};
}
