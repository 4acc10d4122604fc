// Exit statuses, memory and text for the whole program. Running out of memory ends it with a message.
#pragma once

#include <jansson.h>
#include <orrery/orrery.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef enum Exit { EXIT_DONE, EXIT_FAILED, EXIT_USAGE } Exit;

// Returns `memory` unless it is NULL.
void *must_have(void *memory) __attribute__((returns_nonnull));

// Grows an array from malloc by one item.
#define APPEND(items, count, ...)                                                                            \
    ((items) = must_have(realloc((items), ((count) + 1) * sizeof *(items))), (items)[count] = (__VA_ARGS__), \
     (void)(count)++)

// The caller frees these.
char *format_text(const char *format, ...) PRINTF_LIKE(1);
char *vformat_text(const char *format, va_list arguments);
// Adds to the end of one of those.
void extend_text(char **text, const char *format, ...) PRINTF_LIKE(2);

// The caller frees these two. The first adds a terminating zero, and is NULL unless `path` is a regular file.
char *read_whole_file(const char *path, size_t *size);
char *base64_text(const void *bytes, size_t size);

// orr_files_open. The caller closes them.
orr_files files_of(const char *path);

// These set errno when they fail. A file is replaced only once the new one is whole.
bool save_text(const char *path, const char *text);
bool make_folders(const char *path);

bool ends_with(const char *text, const char *ending);
// For a stranger's text, which must not reach a terminal as escape sequences.
void print_plain(FILE *stream, const char *text);

// null for NULL. A file name need not be UTF-8, but JSON must; such a one has its high bytes masked.
json_t *json_text(const char *text);
// On one line of standard output. Takes the reference.
void print_json(json_t *value);

// Since some fixed moment.
double seconds_now(void);
// The same, as the library's descriptors take it.
double seconds_now_for(void *context);
