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

// Returns `memory`, or ends the program with a message if it is NULL.
void *must_have(void *memory) __attribute__((returns_nonnull));

// Grows an array from malloc by one item.
#define APPEND(items, count, ...)                                                                            \
    ((items) = must_have(realloc((items), ((count) + 1) * sizeof *(items))), (items)[count] = (__VA_ARGS__), \
     (void)(count)++)

// These format as printf does, into a new string that the caller frees.
char *format_text(const char *format, ...) PRINTF_LIKE(1);
char *vformat_text(const char *format, va_list arguments);
// Appends to such a string, which may move.
void extend_text(char **text, const char *format, ...) PRINTF_LIKE(2);

// The file's bytes and a terminating zero, which the caller frees. NULL unless `path` is a regular file.
char *read_whole_file(const char *path, size_t *size);
// The bytes as a base64 string, which the caller frees.
char *base64_text(const void *bytes, size_t size);

// The files of a simulation's folder, as orr_files_open gives them. The caller closes them.
orr_files files_of(const char *path);

// These set errno when they fail. A file is replaced only once the new one is whole.
bool save_text(const char *path, const char *text);
bool make_folders(const char *path);

bool ends_with(const char *text, const char *ending);
// Prints a stranger's text, so that none of it reaches a terminal as an escape sequence.
void print_plain(FILE *stream, const char *text);

// A new JSON string, or null for NULL. A file name need not be UTF-8, but JSON must; such a one has its high
// bytes masked.
json_t *json_text(const char *text);
// Prints the value on one line of standard output, and takes over the reference.
void print_json(json_t *value);

// The seconds since some fixed moment.
double seconds_now(void);
// seconds_now, in the form that the library's descriptors take as `now`.
double seconds_now_for(void *context);
