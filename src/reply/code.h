// What can be told of WGSL or a schema from its words alone, so that it works on broken code too.
#pragma once

#include "base/arena.h"

typedef LIST(const char *) Names;

bool code_is_only_comments(const char *code);
bool code_declares_schema(const char *code);
bool code_has_entry_point(const char *code);
// Whether it starts as a WGSL file may, rather than with a statement.
bool code_starts_with_declaration(const char *code);

// Whether `...` or a comment such as "// ... rest of the code" stands in for something.
bool code_has_ellipsis(const char *code);
// Whether a comment says no more than "unchanged" or "as before". That may be a mere remark.
bool code_says_unchanged(const char *code);

// The names of the functions and constants at the code's top level, in the arena.
Names code_definitions(Arena *arena, const char *code);
// The files that its #include lines name, in the arena.
Names code_includes(Arena *arena, const char *code);
