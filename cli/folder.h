// A simulation's folder, as `new` and `author` fill it. Whatever returns false has reported why.
#pragma once

#include "session.h"

typedef struct Folder {
    const char *path;
    Session *session; // for what is reported
    json_t *written;  // by file name, the text that this run last wrote
} Folder;

// Names a folder without touching the disk. The path and the session must last until it is closed.
Folder folder_open(Session *session, const char *path);
void folder_close(Folder *folder);

// Makes the folder, and refuses one that already holds anything.
bool folder_create(const Folder *folder);
bool folder_has(const Folder *folder, const char *name);

// `name` is a plain file name. Text that this run did not write itself is first copied to NAME.~1~, or the
// next free number. A link of that name is replaced, not followed.
bool folder_write(Folder *folder, const char *name, const char *text);
// Removes a file, but only if it is still as this run wrote it.
void folder_remove_own(const Folder *folder, const char *name);
// Writes the declarations by which editors complete a schema.
bool folder_add_editor_files(Folder *folder);

// Writes those files of a reply that can safely be taken. Returns NULL after a failure to write. The caller
// destroys the reply.
const orr_reply *folder_unpack(Folder *folder, const char *text, size_t size);
