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

// The stamp comes first, so that a save in mid-read is noticed.
static const void *read_file(void *context, const char *name, size_t *size, const char **problem) {
    Reader *reader = context;
    Watch *watch = reader->watch;
    char *path = format_text("%s/%s", reader->disk.folder, name);
    APPEND(watch->files, watch->count, (WatchedFile){path, stamp_of(path)});
    return reader->disk.read(reader->disk.context, name, size, problem);
}

static void close_files(void *context) {
    Reader *reader = context;
    reader->disk.close(reader->disk.context);
    free(reader);
}

orr_files watch_files(Watch *watch, const char *path) {
    watch_release(watch);
    Reader *reader = must_have(malloc(sizeof *reader));
    reader->watch = watch;
    reader->disk = files_of(path);
    orr_files files = reader->disk;
    files.read = read_file;
    files.close = close_files;
    files.context = reader;
    return files;
}

bool watch_look(Watch *watch) {
    bool changed = false;
    for (WatchedFile *file = watch->files; file < watch->files + watch->count; file++) {
        Stamp stamp = stamp_of(file->path);
        changed |= memcmp(&stamp, &file->stamp, sizeof stamp) != 0;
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
