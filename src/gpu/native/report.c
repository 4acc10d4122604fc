// Turns a report that wgpu writes for Rust programmers into a cause and a place. Reports look like this:
//
//     Shader validation error: Function [0] 'f' is invalid
//       ┌─ :1:1
//     1 │ ╭ fn f() {
//     2 │ │     let c = a + b;
//       │ │             ^^^^^ naga::ir::Expression [2]
//       │ ╰──────────────────^ naga::ir::Function [0]
//       = Operation Add can't work with [0] (of type Scalar(Scalar { kind: Uint, width: 4 })) and ...
//
// The heading gives the outermost place, and the last marker the most exact one.
#include "gpu/native/native.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    Failure *failure;
    const char *code;
    // The source line that the excerpt last showed.
    uint32_t number;
    const char *line;
    size_t gutter;     // characters before it in the excerpt
    const char *label; // of the last marker
} Reader;

static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool starts_character(char byte) {
    return ((unsigned char)byte & 0xC0) != 0x80;
}

static size_t count_characters(const char *text, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += starts_character(text[i]);
    }
    return count;
}

// Markers are placed as on a terminal, where East Asian characters and emoji (from U+3000) fill two cells.
static uint32_t column_at_cell(const char *line, size_t cell) {
    uint32_t column = 1;
    for (size_t cells = 0; cells < cell && *line && *line != '\n'; line++) {
        column += starts_character(*line);
        cells += starts_character(*line) + ((unsigned char)*line >= 0xE3);
    }
    return column;
}

static void read_source_line(Reader *reader, const char *text, uint32_t number) {
    const char *line = reader->code;
    for (uint32_t i = 1; i < number && strchr(line, '\n'); i++) {
        line = strchr(line, '\n') + 1;
    }
    reader->number = number;
    reader->line = line;
    reader->gutter = count_characters(text, strlen(text)) - count_characters(line, strcspn(line, "\n"));
    if (strstr(text, "╭")) {
        reader->failure->line = number;
        reader->failure->column = 1 + (uint32_t)strspn(line, " ");
    }
}

static void read_excerpt(Reader *reader, const char *text) {
    uint32_t number = (uint32_t)strtoul(text, NULL, 10);
    const char *caret = strchr(text, '^');
    if (number > 0) {
        read_source_line(reader, text, number);
    } else if (caret && reader->line && !strstr(text, "╰")) {
        size_t cell = count_characters(text, (size_t)(caret - text));
        reader->failure->line = reader->number;
        reader->failure->column = column_at_cell(reader->line, cell - reader->gutter);
        reader->label = caret + strspn(caret, "^ ");
    }
}

static void read_heading(Failure *failure, char *text) {
    char *column = strrchr(text, ':');
    if (column) {
        *column = 0;
        const char *line = strrchr(text, ':');
        failure->line = line ? (uint32_t)strtoul(line + 1, NULL, 10) : 0;
        failure->column = (uint32_t)strtoul(column + 1, NULL, 10);
    }
}

// The digit for the `Bi`, `Tri` or `Quad` that follows the key.
static char size_after(const char *text, const char *key) {
    char initial = strstr(text, key)[strlen(key)];
    if (initial == 'B') {
        return '2';
    }
    return initial == 'T' ? '3' : '4';
}

// Respells the first "[0] (of type Vector { size: Tri, scalar: Scalar { kind: Float, width: 4 } })" as
// "`vec3<f32>`", which is always shorter.
static bool respell_type(char *text) {
    char *type = strstr(text, "] (of type "), *kind = type ? strstr(type, "kind: ") : NULL;
    char *end = kind ? strstr(kind, "})") : NULL, *start = type;
    if (!end || !strstr(kind, "width: ")) {
        return false;
    }
    while (start > text && *start != '[') {
        start--;
    }
    char scalar[24] = "bool", name[48];
    kind += strlen("kind: ");
    if (*kind != 'B') {
        snprintf(scalar, sizeof scalar, "%c%d", *kind == 'S' ? 'i' : tolower(*kind),
                 8 * (strstr(kind, "width: ")[strlen("width: ")] - '0'));
    }
    type += strlen("] (of type ");
    if (after(type, "Vector { size: ")) {
        snprintf(name, sizeof name, "`vec%c<%s>`", size_after(type, "size: "), scalar);
    } else if (after(type, "Matrix { columns: ") && strstr(type, "rows: ")) {
        snprintf(name, sizeof name, "`mat%cx%c<%s>`", size_after(type, "columns: "),
                 size_after(type, "rows: "), scalar);
    } else if (after(type, "Scalar(")) {
        snprintf(name, sizeof name, "`%s`", scalar);
    } else {
        return false;
    }
    end += strspn(end, "})");
    memmove(start + strlen(name), end, strlen(end) + 1);
    memcpy(start, name, strlen(name)); // NOLINT(bugprone-not-null-terminated-result)
    return true;
}

static bool says_nothing(const char *cause) {
    static const char *const openings[] = {"Validation Error", "Caused by",    "In wgpu",
                                           "Function [",       "Expression [", "Entry point ",
                                           "allowed type: ",   "naga::",       "see msg"};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (after(cause, openings[i])) {
            return true;
        }
    }
    return strstr(cause, "accepts the following") != NULL;
}

static void add_cause(Failure *failure, const char *cause) {
    if (!says_nothing(cause) && !strstr(failure->message, cause)) {
        size_t length = strlen(failure->message);
        snprintf(failure->message + length, sizeof failure->message - length, "%s%s", length ? ": " : "",
                 cause);
    }
}

void report_read(Failure *failure, char *report, const char *code) {
    Reader reader = {.failure = failure, .code = code};
    char *rest = NULL;
    for (char *line = strtok_r(report, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *text = line + strspn(line, " =");
        if (after(text, "┌─")) {
            read_heading(failure, text);
        } else if (strstr(text, "│") || after(text, "·")) {
            if (code) {
                read_excerpt(&reader, line);
            }
        } else {
            while (respell_type(text)) {
            }
            size_t length = strlen(text);
            if (length > 0 && text[length - 1] == '.') {
                text[length - 1] = 0;
            }
            const char *error = after(text, "Shader ") ? strstr(text, " error: ") : NULL;
            const char *cause = error ? after(error, " error: ") : after(text, "note: ");
            add_cause(failure, cause ? cause : text);
        }
    }
    if (reader.label && !after(reader.label, "unknown ")) {
        add_cause(failure, reader.label);
    }
    if (failure->message[0] && islower((unsigned char)failure->message[1])) {
        failure->message[0] = (char)tolower(failure->message[0]);
    }
    refuse(failure, "the GPU refused it without giving a reason");
}
