#include "folder.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_empty_folder(const char *path) {
    DIR *folder = opendir(path);
    size_t entries = 0;
    while (folder && entries <= 2 && readdir(folder)) {
        entries++;
    }
    return folder && !closedir(folder) && entries <= 2;
}

Folder folder_open(Session *session, const char *path) {
    return (Folder){.path = path, .session = session, .written = must_have(json_object())};
}

void folder_close(Folder *folder) {
    json_decref(folder->written);
}

bool folder_create(const Folder *folder) {
    if (!make_folders(folder->path)) {
        return session_fail(folder->session, NULL, "cannot create the folder `%s`: %s", folder->path,
                            strerror(errno));
    }
    return is_empty_folder(folder->path) ||
           session_fail(folder->session, NULL, "`%s` already has files in it; name a new or an empty folder",
                        folder->path);
}

bool folder_has(const Folder *folder, const char *name) {
    char *path = format_text("%s/%s", folder->path, name);
    bool exists = !access(path, F_OK);
    free(path);
    return exists;
}

static bool file_holds(const char *path, const char *text) {
    size_t size = 0;
    char *bytes = text ? read_whole_file(path, &size) : NULL;
    bool is_same = bytes && size == strlen(text) && !memcmp(bytes, text, size);
    free(bytes);
    return is_same;
}

static bool is_own(const Folder *folder, const char *name, const char *path) {
    return file_holds(path, json_string_value(json_object_get(folder->written, name)));
}

// The first free one of the names that `cp --backup=numbered` uses. The caller frees it.
static char *backup_path(const char *path) {
    for (unsigned number = 1;; number++) {
        char *backup = format_text("%s.~%u~", path, number);
        if (lstat(backup, &(struct stat){0})) {
            return backup;
        }
        free(backup);
    }
}

// Sets errno when it fails.
static bool back_up(const char *path, mode_t mode) {
    size_t size = 0;
    char *bytes = read_whole_file(path, &size);
    char *backup = backup_path(path);
    orr_output *output = bytes ? orr_output_open(backup) : NULL;
    if (output) {
        (void)fchmod(fileno(orr_output_stream(output)), mode & 0777);
        fwrite(bytes, 1, size, orr_output_stream(output));
    }
    bool is_kept = output && orr_output_commit(output);
    if (is_kept) {
        printf("kept     %s as %s\n", path, backup);
    }
    free(backup);
    free(bytes);
    return is_kept;
}

// Makes sure that writing `text` to the path destroys nothing. Sets errno when it fails.
static bool make_way(const Folder *folder, const char *name, const char *path, const char *text) {
    struct stat status;
    if (lstat(path, &status)) {
        return true;
    }
    if (!S_ISREG(status.st_mode)) {
        return !unlink(path);
    }
    return file_holds(path, text) || is_own(folder, name, path) || back_up(path, status.st_mode);
}

bool folder_write(Folder *folder, const char *name, const char *text) {
    char *path = format_text("%s/%s", folder->path, name);
    bool written = (make_way(folder, name, path, text) && save_text(path, text)) ||
                   session_fail(folder->session, NULL, "cannot write `%s`: %s", path, strerror(errno));
    if (written) {
        json_object_set_new_nocheck(folder->written, name, json_string_nocheck(text));
    }
    free(path);
    return written;
}

void folder_remove_own(const Folder *folder, const char *name) {
    char *path = format_text("%s/%s", folder->path, name);
    if (is_own(folder, name, path)) {
        unlink(path);
    }
    free(path);
}

bool folder_add_editor_files(Folder *folder) {
    static const char declarations[] = {
#include "docs/orrery.d.ts.inc"
    };
    static const char project[] =
        "{\n  \"compilerOptions\": { \"target\": \"es2022\", \"lib\": [\"es2022\"], "
        "\"types\": [], \"noEmit\": true }\n}\n";
    return folder_write(folder, "orrery.d.ts", declarations) &&
           (folder_has(folder, "tsconfig.json") || folder_write(folder, "tsconfig.json", project));
}

const orr_reply *folder_unpack(Folder *folder, const char *text, size_t size) {
    orr_files present = files_of(folder->path);
    const orr_reply *reply = must_have((void *)orr_reply_parse_for(text, size, &present));
    present.close(present.context);
    for (size_t i = 0; i < reply->file_count; i++) {
        if (!folder_write(folder, reply->files[i].name, reply->files[i].text)) {
            orr_reply_destroy(reply);
            return NULL;
        }
    }
    return reply;
}
