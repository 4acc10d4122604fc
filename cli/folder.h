// A new simulation's folder, as `new` and `author` fill it. Whatever returns false has reported why.
#pragma once

#include "session.h"

// Refuses a folder that holds anything.
bool folder_create(Session *session, const char *folder);
// `name` is a plain file name. A link of that name is replaced, not followed.
bool folder_write(Session *session, const char *folder, const char *name, const char *text);
// The declarations by which editors complete a schema.
bool folder_add_editor_files(Session *session, const char *folder);
bool folder_has(const char *folder, const char *name);

// Writes the reply's files, matching its shaders to the folder's schema if it brings none.
// Returns NULL after a failure to write. The caller destroys the reply.
const orr_reply *folder_unpack(Session *session, const char *folder, const char *text, size_t size);
