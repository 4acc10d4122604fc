// Writes JSON text a value at a time, and puts in the quotes, colons and commas.
//
// Each call adds one value: a member called `key` of the open object or, where `key` is NULL, an element of
// the open array or the whole document.
#pragma once

#include "base/text.h"

// Start one as (JsonWriter){.text.arena = arena}, and take the result with text_string(&json.text).
typedef struct JsonWriter {
    Text text;
    bool is_compact; // no space after a comma or a colon
    bool needs_comma;
} JsonWriter;

void json_begin_object(JsonWriter *json, const char *key);
void json_end_object(JsonWriter *json);
void json_begin_array(JsonWriter *json, const char *key);
void json_end_array(JsonWriter *json);
// Copies `object`, which a JsonWriter has written, and leaves it open for more members.
void json_begin_object_from(JsonWriter *json, const char *key, const char *object);

void json_write_null(JsonWriter *json, const char *key);
void json_write_bool(JsonWriter *json, const char *key, bool truth);
// Writes null for NULL.
void json_write_string(JsonWriter *json, const char *key, const char *string);
void json_write_whole(JsonWriter *json, const char *key, uint64_t number);
// Writes the shortest digits that read back exactly. JSON has no infinities or NaN, so those become null.
void json_write_number(JsonWriter *json, const char *key, double number);
void json_write_numbers(JsonWriter *json, const char *key, const double *numbers, size_t count);
// Writes a value that is valid JSON already, such as another writer's result or a rounded number.
void json_write_verbatim(JsonWriter *json, const char *key, const char *format, ...) PRINTF_LIKE(3);
