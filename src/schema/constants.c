// The schema's top-level numbers, which shaders can name.
#include "schema/reader.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static bool is_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || (unsigned char)letter >= 0x80;
}

// Whether the text has a literal such as `3.0` or `3e8`, or names one of the constants that have. JavaScript
// forgets that, but it tells a shader which is meant where a number could be an integer or a float.
static bool is_written_as_float(Span at, const Map *floats) {
    const char *text = at.source ? at.source->text + at.offset : "";
    for (size_t start = 0, end = 0; start < at.length; start = end + (end == start)) {
        bool is_number = isdigit((unsigned char)text[start + (text[start] == '.')]);
        for (end = start; end < at.length && (is_word(text[end]) || (is_number && text[end] == '.')); end++) {
        }
        bool is_decimal = is_number && !(text[start] == '0' && isalpha((unsigned char)text[start + 1]));
        for (size_t i = start; is_decimal && i < end; i++) {
            if (strchr(".eE", text[i])) {
                return true;
            }
        }
        if (map_get(floats, text + start, end - start)) {
            return true;
        }
    }
    return false;
}

const WgslConstant *read_constants(Reader *reader, size_t *count) {
    LIST(WgslConstant) constants = {0};
    Map floats = {.arena = reader->arena};
    for (size_t i = 0; i < lang_top_level_count(reader->vm); i++) {
        LangEntry entry = lang_top_level_at(reader->vm, i);
        if (entry.value.kind != LANG_NUMBER || !isfinite(entry.value.number)) {
            continue;
        }
        WgslConstant constant = {arena_string(reader->arena, entry.key), entry.value.number, entry.key_at,
                                 is_written_as_float(entry.value_at, &floats)};
        if (constant.is_written_as_float) {
            map_put(&floats, entry.key, strlen(entry.key), reader);
        }
        LIST_ADD(reader->arena, constants, constant);
    }
    *count = constants.count;
    return constants.items;
}
