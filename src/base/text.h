// A growing string of bytes.
#pragma once

#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

// Start one as (Text){.arena = arena}. Setting `length` to 0 reuses its memory.
typedef struct Text {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_add_bytes(Text *text, const void *bytes, size_t length);
// Appends one Unicode code point as UTF-8.
void text_add_code_point(Text *text, uint32_t code);
void text_add(Text *text, const char *string);
void text_addf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vaddf(Text *text, const char *format, va_list arguments);
// Appends the shortest digits that read back as `number`, spelt as JavaScript does: 0.1, 1e+21, NaN,
// -Infinity.
void text_add_number(Text *text, double number);
// Appends a quoted JSON string that is valid whatever the bytes, and safe inside an HTML script element too.
// Whole documents go through json_writer.h.
void text_add_json_string(Text *text, const char *string);
// Appends one cell of CSV, on one line. An apostrophe goes before what a spreadsheet would take for a
// formula.
void text_add_csv_string(Text *text, const char *string);
// The text so far, zero-terminated. Valid until the next addition.
const char *text_string(Text *text);

// The length in bytes of the UTF-8 character that starts here; 0 for the string's end or an invalid one.
size_t text_character_length(const char *string);

// Formats as printf does, into a new string that lasts as long as the arena.
const char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
