#include "base/json_writer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void begin_value(JsonWriter *json, const char *key) {
    if (json->needs_comma) {
        text_add(&json->text, json->is_compact ? "," : ", ");
    }
    if (key) {
        text_add_json_string(&json->text, key);
        text_add(&json->text, json->is_compact ? ":" : ": ");
    }
    json->needs_comma = true;
}

static void begin_container(JsonWriter *json, const char *key, const char *bracket) {
    begin_value(json, key);
    text_add(&json->text, bracket);
    json->needs_comma = false;
}

static void end_container(JsonWriter *json, const char *bracket) {
    text_add(&json->text, bracket);
    json->needs_comma = true;
}

void json_begin_object(JsonWriter *json, const char *key) {
    begin_container(json, key, "{");
}

void json_end_object(JsonWriter *json) {
    end_container(json, "}");
}

void json_begin_array(JsonWriter *json, const char *key) {
    begin_container(json, key, "[");
}

void json_end_array(JsonWriter *json) {
    end_container(json, "]");
}

void json_begin_object_from(JsonWriter *json, const char *key, const char *object) {
    size_t members_length = strlen(object) - strlen("{}");
    json_begin_object(json, key);
    text_add_bytes(&json->text, object + 1, members_length);
    json->needs_comma = members_length > 0;
}

void json_write_null(JsonWriter *json, const char *key) {
    json_write_verbatim(json, key, "null");
}

void json_write_bool(JsonWriter *json, const char *key, bool truth) {
    json_write_verbatim(json, key, "%s", truth ? "true" : "false");
}

void json_write_string(JsonWriter *json, const char *key, const char *string) {
    if (!string) {
        json_write_null(json, key);
        return;
    }
    begin_value(json, key);
    text_add_json_string(&json->text, string);
}

void json_write_whole(JsonWriter *json, const char *key, uint64_t number) {
    json_write_verbatim(json, key, "%" PRIu64, number);
}

void json_write_number(JsonWriter *json, const char *key, double number) {
    if (!isfinite(number)) {
        json_write_null(json, key);
        return;
    }
    begin_value(json, key);
    text_add_number(&json->text, number);
}

void json_write_numbers(JsonWriter *json, const char *key, const double *numbers, size_t count) {
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        json_write_number(json, NULL, numbers[i]);
    }
    json_end_array(json);
}

void json_write_verbatim(JsonWriter *json, const char *key, const char *format, ...) {
    begin_value(json, key);
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&json->text, format, arguments);
    va_end(arguments);
}
