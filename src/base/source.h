// Source files and places in them.
#pragma once

#include "base/arena.h"

#include <stdint.h>

enum { SOURCE_MAX_BYTES = 4 << 20, SOURCE_MAX_TOKENS = 250000 };

typedef struct Diags Diags;

// A file's text, which is zero-terminated, valid UTF-8, and ends its lines with \n alone.
typedef struct Source {
    const char *path;
    const char *text;
    uint32_t length;
} Source;

// A stretch of a source, in bytes. All zero means that there is no place to point at.
typedef struct Span {
    const Source *source;
    uint32_t offset, length;
} Span;

typedef struct Position {
    uint32_t line, column; // from 1; columns count characters, not bytes
    const char *line_start;
    uint32_t line_length;
} Position;

// Takes a file as people save it. Drops a byte-order mark and carriage returns, and blanks all but the code
// of a file that is still inside its Markdown fence, so that lines keep their numbers.
// Returns NULL, with an error, for one that is too large, is not UTF-8 or holds several fenced blocks.
const Source *source_create(Arena *arena, const char *path, const void *bytes, size_t size, Diags *diags);

// The line and column at which the span begins. `line_start` points into the source's text.
Position span_position(Span span);
// The reverse of span_position; a place past the end of its line or file is moved back to that end.
Span source_span_at(const Source *source, uint32_t line, uint32_t column);

// Reads one of a simulation's files by its name within the folder. Returns NULL, having reported why at
// `wanted_at` unless the file is merely absent and `optional`.
typedef struct SourceLoader {
    const Source *(*load)(void *context, const char *name, Span wanted_at, bool optional);
    void *context;
} SourceLoader;
