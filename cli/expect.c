#include "expect.h"

#include "batch/batch.h"

enum { KEY_DEPTH = 3 };

typedef struct Reader {
    Session *session;
    Expect *expect;
    char *path, *text;
    const char *keys[KEY_DEPTH]; // that lead to the value in hand
} Reader;

static bool report(Reader *reader, uint32_t line, uint32_t column, const char *text, const char *mend) {
    session_report(
        reader->session,
        &(orr_message){.file = reader->path, .line = line, .column = column, .text = text, .mend = mend});
    return false;
}

// jansson keeps no positions, so the keys are looked for in the text, each after the one before.
static const char *find_keys(const Reader *reader) {
    const char *place = reader->text;
    for (size_t i = 0; i < KEY_DEPTH && reader->keys[i]; i++) {
        char *quoted = format_text("\"%s\"", reader->keys[i]);
        const char *found = strstr(place, quoted);
        place = found ? found : place;
        free(quoted);
    }
    return place;
}

static bool fail(Reader *reader, const char *mend, const char *format, ...) PRINTF_LIKE(3);
static bool fail(Reader *reader, const char *mend, const char *format, ...) {
    uint32_t line = 1, column = 1;
    for (const char *at = reader->text, *place = find_keys(reader); at < place; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + (((unsigned char)*at & 0xc0) != 0x80);
    }
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    report(reader, line, column, text, mend);
    free(text);
    return false;
}

static bool has_only_keys(Reader *reader, json_t *object, size_t depth, const char *const *known,
                          size_t count) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        const char *near = orr_nearest_name(key, known, count);
        if (!near || strcmp(near, key) != 0) {
            char *mend = near ? format_text("did you mean `%s`?", near) : NULL;
            reader->keys[depth] = key;
            fail(reader, mend, "unknown key `%s`", key);
            free(mend);
            return false;
        }
    }
    return true;
}

// As it would be typed on the command line: a string bare, and an array as its items between commas.
static char *as_typed(json_t *value) {
    if (json_is_string(value)) {
        return format_text("%s", json_string_value(value));
    }
    return must_have(
        json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | (json_is_array(value) ? JSON_EMBED : 0)));
}

static bool read_option(Reader *reader, const Option *option, const char *name, json_t *value) {
    char *typed = as_typed(value);
    char *text = format_text("%s%s%s", name, *name ? "=" : "", typed);
    bool ok = arguments_add(&reader->expect->arguments, option, text) ||
              fail(reader, NULL, "`%s` needs %s, not `%s`", reader->keys[0], option->type->expected, text);
    free(text);
    free(typed);
    return ok;
}

static bool read_options(Reader *reader, const Option *option, json_t *given) {
    if (!option->repeats) {
        return read_option(reader, option, "", given);
    }
    bool named = option->type == &type_assignment;
    if (named ? !json_is_object(given) : !json_is_array(given)) {
        return fail(reader, NULL, "`%s` must be %s", reader->keys[0],
                    named ? "an object" : "an array of strings");
    }
    bool ok = true;
    size_t index;
    const char *name;
    json_t *value;
    json_array_foreach(given, index, value) {
        ok = ok && read_option(reader, option, "", value);
    }
    json_object_foreach(given, name, value) {
        reader->keys[1] = name;
        ok = ok && read_option(reader, option, name, value);
    }
    return ok;
}

// A number, or arrays of them to any depth, in order.
static bool flatten(json_t *value, double **numbers, size_t *count) {
    if (json_is_number(value)) {
        APPEND(*numbers, *count, json_number_value(value));
        return true;
    }
    bool ok = json_array_size(value);
    for (size_t i = 0; ok && i < json_array_size(value); i++) {
        ok = flatten(json_array_get(value, i), numbers, count);
    }
    return ok;
}

static bool read_tolerances(Reader *reader, json_t *given, Expectation *item) {
    size_t count = 0;
    bool ok = !json_is_array(given) || flatten(given, &item->tolerances, &count);
    while ((!given || json_is_number(given)) && count < item->count) {
        APPEND(item->tolerances, count, json_number_value(given));
    }
    for (size_t i = 0; i < count; i++) {
        ok = ok && item->tolerances[i] >= 0;
    }
    reader->keys[2] = "tol";
    return (ok && count == item->count) ||
           fail(reader, NULL, "`tol` must be a number from 0 up, or one for each component of the value");
}

static bool read_expectation(Reader *reader, const char *name, json_t *given) {
    static const char *const keys[] = {"value", "tol", "why"};
    Expect *expect = reader->expect;
    reader->keys[1] = name;
    reader->keys[2] = NULL;
    APPEND(expect->items, expect->count, (Expectation){.name = name});
    Expectation *item = &expect->items[expect->count - 1];
    return has_only_keys(reader, given, 2, keys, COUNT_OF(keys)) &&
           (flatten(json_object_get(given, "value"), &item->values, &item->count) ||
            fail(reader, "write it as {\"value\": 1.5, \"tol\": 0.01}",
                 "`%s` needs a `value` that is a number or an array of numbers", name)) &&
           read_tolerances(reader, json_object_get(given, "tol"), item);
}

static bool read_document(Reader *reader, json_t *document) {
    static const char *const keys[] = {"frames",  "set",     "preset", "seed", "dt",
                                       "actions", "presses", "values", "why"};
    static const Option *const options[] = {&option_frames, &option_set,    &option_preset, &option_seed,
                                            &option_dt,     &option_action, &option_press};
    bool ok = has_only_keys(reader, document, 0, keys, COUNT_OF(keys));
    json_t *values = json_object_get(document, "values");
    if (ok && (!json_object_get(document, "frames") || !json_object_size(values))) {
        return fail(
            reader,
            "write {\"frames\": 20, \"values\": {\"Readback.field\": {\"value\": 1.5, \"tol\": 0.01}}}",
            "the file needs `frames` and at least one entry in `values`");
    }
    for (size_t i = 0; ok && i < COUNT_OF(options); i++) {
        json_t *given = json_object_get(document, keys[i]);
        reader->keys[0] = keys[i];
        reader->keys[1] = NULL;
        ok = !given || read_options(reader, options[i], given);
    }
    reader->keys[0] = "values";
    const char *name;
    json_t *given;
    json_object_foreach(values, name, given) {
        ok = ok && read_expectation(reader, name, given);
    }
    return ok;
}

static bool parse(Reader *reader, const char *bytes, size_t size) {
    size_t mark = size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
    reader->text = must_have(strndup(bytes + mark, size - mark));
    json_error_t error;
    json_t *document =
        json_loadb(bytes + mark, size - mark, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    reader->expect->document = document;
    if (document) {
        return read_document(reader, document);
    }
    bool is_encoding = json_error_code(&error) == json_error_invalid_utf8 || memchr(bytes, '\0', size);
    return report(reader, (uint32_t)error.line, error.column > 1 ? (uint32_t)error.column : 1,
                  is_encoding ? "the file is not UTF-8 text" : error.text,
                  is_encoding ? "save it again with the encoding UTF-8"
                              : "JSON has straight double quotes and plain spaces, no comments or Markdown "
                                "fence, and no comma after a last item");
}

bool expect_read(Session *session, Expect *expect) {
    orr_files files = files_of(session->path);
    Reader reader = {
        .session = session, .expect = expect, .path = format_text("%s/expect.json", files.folder)};
    size_t size = 0;
    const char *problem = NULL;
    const char *bytes = files.read(files.context, "expect.json", &size, &problem);
    bool ok;
    if (bytes) {
        ok = parse(&reader, bytes, size);
    } else {
        ok = session_fail(session, NULL, "cannot read `%s`: %s", reader.path,
                          problem ? problem : "there is no such file");
    }
    files.close(files.context);
    free(reader.text);
    free(reader.path);
    return ok;
}

void expect_release(Expect *expect) {
    for (size_t i = 0; i < expect->count; i++) {
        free(expect->items[i].values);
        free(expect->items[i].tolerances);
    }
    free(expect->items);
    arguments_release(&expect->arguments);
    json_decref(expect->document);
}
