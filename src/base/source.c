#include "base/source.h"

#include "base/diag.h"

#include <string.h>

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static size_t unify_line_ends(char *text, size_t size) {
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] != '\r') {
            text[length++] = text[i];
        } else if (text[i + 1] != '\n') {
            text[length++] = '\n';
        }
    }
    text[length] = '\0';
    return length;
}

static void blank(char *from, const char *to) {
    for (; from < to; from++) {
        *from = *from == '\n' ? '\n' : ' ';
    }
}

// Three backticks at the start of a line are never code in either language, but a comment may hold them.
static char *next_fence(char *line) {
    for (bool in_comment = false; *line;) {
        char *end = line + strcspn(line, "\n");
        line += strspn(line, " \t");
        if (!in_comment && !strncmp(line, "```", 3)) {
            return line;
        }
        in_comment |= !strncmp(line, "/*", 2);
        for (; line < end; line++) {
            in_comment &= line[0] != '*' || line[1] != '/';
        }
        line += *line == '\n';
    }
    return NULL;
}

// A copy from a chat may have caught only one of the two fences.
static bool blank_outside_fence(const Source *source, char *text, Diags *diags) {
    char *first = next_fence(text);
    if (!first) {
        return true;
    }
    char *body = first + strcspn(first, "\n");
    char *second = next_fence(body);
    char *third = second ? next_fence(second + strcspn(second, "\n")) : NULL;
    if (third) {
        diag_error(diags, (Span){source, (uint32_t)(third - text), 3},
                   "the file holds more than one Markdown code block");
        diag_mend(diags, "keep one, or unpack the whole reply with `orrery new DIR --from FILE`");
        return false;
    }
    bool only_closes =
        !second && first + strspn(first, "` \t") == body && first > text + strspn(text, " \t\n");
    if (!only_closes) {
        blank(text, body);
    }
    if (second || only_closes) {
        blank(second ? second : first, text + source->length);
    }
    return true;
}

const Source *source_create(Arena *arena, const char *path, const void *bytes, size_t size, Diags *diags) {
    Source *source = ARENA_NEW(arena, Source);
    *source = (Source){.path = arena_string(arena, path), .text = ""};
    if (size > SOURCE_MAX_BYTES) {
        diag_error(diags, (Span){.source = source}, "the file is larger than the limit of %d MiB",
                   SOURCE_MAX_BYTES >> 20);
        diag_mend(diags, "keep bulk data in a .npy or .csv file");
        return NULL;
    }
    size_t mark = size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
    char *text = arena_copy(arena, size ? (const char *)bytes + mark : "", size - mark);
    size_t length = unify_line_ends(text, size - mark);
    source->text = text;
    for (size_t step = 0; source->length < length; source->length += (uint32_t)step) {
        step = text_character_length(text + source->length);
        if (!step) {
            text[source->length] = '\0';
            diag_error(diags, (Span){source, source->length, 0},
                       "the file is not UTF-8 text (it may be UTF-16 or a Windows code page)");
            diag_mend(diags, "save it again with the encoding UTF-8");
            return NULL;
        }
    }
    return blank_outside_fence(source, text, diags) ? source : NULL;
}

Position span_position(Span span) {
    const char *text = span.source->text;
    const char *place = text + (span.offset < span.source->length ? span.offset : span.source->length);
    Position position = {.line = 1, .column = 1, .line_start = text};
    for (const char *end; (end = memchr(position.line_start, '\n', (size_t)(place - position.line_start)));) {
        position.line++;
        position.line_start = end + 1;
    }
    for (const char *at = position.line_start; at < place; at++) {
        position.column += !continues_character(*at);
    }
    position.line_length = (uint32_t)strcspn(position.line_start, "\n");
    return position;
}

Span source_span_at(const Source *source, uint32_t line, uint32_t column) {
    const char *at = source->text;
    for (const char *end; line > 1 && (end = strchr(at, '\n')); line--) {
        at = end + 1;
    }
    for (; column > 1 && *at && *at != '\n'; column--) {
        do {
            at++;
        } while (continues_character(*at));
    }
    return (Span){source, (uint32_t)(at - source->text), 1};
}
