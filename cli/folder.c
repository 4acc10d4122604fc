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

bool folder_create(Session *session, const char *folder) {
    if (make_folders(folder)) {
        return is_empty_folder(folder) ||
               session_fail(session, NULL, "`%s` already has files in it; name a new or an empty folder",
                            folder);
    }
    return session_fail(session, NULL, "cannot create the folder `%s`: %s", folder, strerror(errno));
}

bool folder_write(Session *session, const char *folder, const char *name, const char *text) {
    char *path = format_text("%s/%s", folder, name);
    struct stat status;
    bool is_clear = lstat(path, &status) || S_ISREG(status.st_mode) || !unlink(path);
    bool written = (is_clear && save_text(path, text)) ||
                   session_fail(session, NULL, "cannot write `%s`: %s", path, strerror(errno));
    free(path);
    return written;
}

bool folder_add_editor_files(Session *session, const char *folder) {
    static const char declarations[] = {
#include "docs/orrery.d.ts.inc"
    };
    static const char project[] =
        "{\n  \"compilerOptions\": { \"target\": \"es2022\", \"lib\": [\"es2022\"], "
        "\"types\": [], \"noEmit\": true }\n}\n";
    return folder_write(session, folder, "orrery.d.ts", declarations) &&
           (folder_has(folder, "tsconfig.json") || folder_write(session, folder, "tsconfig.json", project));
}

bool folder_has(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    bool exists = !access(path, F_OK);
    free(path);
    return exists;
}

static char *read_schema(const char *folder) {
    orr_files files = files_of(folder);
    size_t size = 0;
    const char *problem = NULL;
    const char *bytes = files.read(files.context, "schema.ts", &size, &problem);
    bytes = bytes ? bytes : files.read(files.context, "schema.js", &size, &problem);
    char *text = bytes ? format_text("%.*s", (int)size, bytes) : NULL;
    files.close(files.context);
    return text;
}

const orr_reply *folder_unpack(Session *session, const char *folder, const char *text, size_t size) {
    char *schema = read_schema(folder);
    const orr_reply *reply = must_have((void *)orr_reply_parse(text, size, schema));
    free(schema);
    for (size_t i = 0; i < reply->file_count; i++) {
        if (!folder_write(session, folder, reply->files[i].name, reply->files[i].text)) {
            orr_reply_destroy(reply);
            return NULL;
        }
    }
    return reply;
}
