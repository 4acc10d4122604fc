#include "reply/code.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// A word, a string, a comment or a sign. Its length is 0 at the end of the code.
typedef struct Token {
    const char *text;
    size_t length;
} Token;

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' ||
           (unsigned char)text[length] >= 0x80) {
        length++;
    }
    return length;
}

static size_t string_length(const char *text) {
    size_t length = 1;
    while (text[length] && text[length] != *text && (text[length] != '\n' || *text == '`')) {
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    }
    return length + (text[length] == *text);
}

static size_t token_length(const char *text) {
    if (!strncmp(text, "//", 2)) {
        return strcspn(text, "\n");
    }
    if (!strncmp(text, "/*", 2)) {
        size_t length = 2;
        while (text[length] && strncmp(text + length, "*/", 2) != 0) {
            length++;
        }
        return length + (text[length] ? 2 : 0);
    }
    if (!strncmp(text, "...", 3) || !strncmp(text, "…", 3)) {
        return 3;
    }
    if (*text && strchr("\"'`", *text)) {
        return string_length(text);
    }
    size_t length = word_length(text);
    return length ? length : *text != '\0';
}

static Token token_at(const char *text) {
    text += strspn(text, " \t\r\n");
    return (Token){text, token_length(text)};
}

static bool is_comment(Token token) {
    return token.length > 1 && token.text[0] == '/';
}

// The first token from here on that is not a comment.
static Token code_at(const char *text) {
    Token token = token_at(text);
    while (is_comment(token)) {
        token = token_at(token.text + token.length);
    }
    return token;
}

static Token next(Token token) {
    return code_at(token.text + token.length);
}

// `words` are separated by spaces. Case is ignored.
static bool is_among(Token token, const char *words) {
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] == ' ')) {
        if (length == token.length && !strncasecmp(token.text, words, length)) {
            return true;
        }
    }
    return false;
}

bool code_is_only_comments(const char *code) {
    return !code_at(code).length;
}

bool code_declares_schema(const char *code) {
    static const char *const forms[] = {"const schema", "let schema", "var schema", "export default"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        for (const char *at = code; (at = strstr(at, forms[i])); at++) {
            const char *after = at + strlen(forms[i]);
            after += strspn(after, " ");
            if (*after && strchr(":={", *after)) {
                return true;
            }
        }
    }
    return false;
}

bool code_has_entry_point(const char *code) {
    bool has_stage = false;
    for (Token token = code_at(code); token.length; token = next(token)) {
        has_stage |= is_among(token, "@") && is_among(next(token), "compute vertex fragment");
        if (is_among(token, "fn") && (has_stage || is_among(next(token), "main vs_main fs_main"))) {
            return true;
        }
    }
    return false;
}

bool code_starts_with_declaration(const char *code) {
    return is_among(code_at(code),
                    "@ # fn struct const var alias override enable requires diagnostic const_assert");
}

// What a comment's words say about code that is missing.
typedef struct Remark {
    size_t words, other_words; // the second are those that such a comment has no use for
    bool has_cue, is_explicit, has_ellipsis;
} Remark;

static Remark read_remark(Token comment) {
    static const char cues[] = "unchanged same before existing omitted rest remaining previous other";
    static const char fillers[] =
        "of the your code shader schema file function functions resources shaders is are "
        "stay stays remain remains as here goes everything else all for brevity keep";
    Remark remark = {0};
    for (Token part = {comment.text, 2}; (part.text += part.length) < comment.text + comment.length;) {
        bool is_ellipsis = !strncmp(part.text, "...", 3) || !strncmp(part.text, "…", 3);
        part.length = is_ellipsis ? 0 : word_length(part.text);
        // Between two words it is part of a sentence or a series.
        remark.has_ellipsis |=
            is_ellipsis && (!remark.words || strchr("\n*", part.text[3 + strspn(part.text + 3, " )")]));
        if (!part.length) {
            part.length = is_ellipsis ? 3 : 1;
            continue;
        }
        remark.words++;
        remark.has_cue |= is_among(part, cues);
        remark.is_explicit |= is_among(part, "unchanged omitted");
        remark.other_words += !is_among(part, cues) && !is_among(part, fillers);
    }
    return remark;
}

static bool is_ellipsis(Token token) {
    if (is_comment(token)) {
        Remark remark = read_remark(token);
        return remark.has_ellipsis && (remark.has_cue || !remark.words);
    }
    // A schema's spread has its operand right after it.
    return is_among(token, "... …") && strchr(" \n,;)]}", token.text[token.length]);
}

static bool says_unchanged(Token token) {
    Remark remark = is_comment(token) ? read_remark(token) : (Remark){0};
    // A lone word such as "previous" is more likely a label.
    return remark.has_cue && !remark.other_words && (remark.words > 1 || remark.is_explicit);
}

// Passes over a comment at the end of a statement, which is about that statement.
static bool has_token(const char *code, bool (*matches)(Token)) {
    Token before = {code, 0};
    for (Token token = token_at(code); token.length; token = token_at(token.text + token.length)) {
        const char *gap = before.text + before.length;
        bool trails = is_comment(token) && before.length && !is_among(before, "{ [ (") &&
                      !memchr(gap, '\n', (size_t)(token.text - gap));
        if (!trails && matches(token)) {
            return true;
        }
        before = token;
    }
    return false;
}

bool code_has_ellipsis(const char *code) {
    return has_token(code, is_ellipsis);
}

bool code_says_unchanged(const char *code) {
    return has_token(code, says_unchanged);
}

Names code_definitions(Arena *arena, const char *code) {
    Names names = {0};
    long depth = 0;
    for (Token token = code_at(code); token.length; token = next(token)) {
        depth += is_among(token, "{") - is_among(token, "}");
        if (!depth && is_among(token, "fn function const")) {
            Token name = next(token);
            LIST_ADD(arena, names, arena_copy(arena, name.text, name.length));
        }
    }
    return names;
}

Names code_includes(Arena *arena, const char *code) {
    Names names = {0};
    for (Token token = code_at(code); token.length; token = next(token)) {
        Token file = is_among(token, "include") ? next(token) : (Token){0};
        if (file.length > 2 && *file.text == '"') {
            const char *name = arena_copy(arena, file.text + 1, file.length - 2);
            LIST_ADD(arena, names, name + (strncmp(name, "./", 2) ? 0 : 2));
        }
    }
    return names;
}
