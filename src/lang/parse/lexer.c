// Splits text into tokens and pairs its brackets.
#include "lang/parse/syntax.h"

#include <string.h>

typedef struct Lexer {
    LangVm *vm;
    const char *text, *at;
    LIST(Token) tokens;
    LIST(uint32_t) open; // brackets and templates
    Text literal;
} Lexer;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// Past ASCII, all but the blocks of punctuation and symbols count as letters.
static size_t letter_length(const char *at) {
    size_t length;
    uint32_t c = vm_code_point(at, &length);
    bool is_symbol = (c < 0xc0 && c != 0xaa && c != 0xb5 && c != 0xb7 && c != 0xba) || c == 0xd7 ||
                     c == 0xf7 || (c >= 0x2000 && c < 0x2070) || (c >= 0x2190 && c < 0x2c00) ||
                     (c >= 0x3000 && c < 0x3005) || (c >= 0x3008 && c < 0x3021) ||
                     (c >= 0xff00 && c < 0xff10) || (c >= 0xff1a && c < 0xff21) ||
                     (c >= 0x1f000 && c < 0x20000) || c == 0xfeff;
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '$' || !is_symbol ? length : 0;
}

static void invalid(Token *token, const char *problem) {
    token->kind = TOKEN_INVALID;
    token->problem = problem;
}

// True if it passed the end of a line. Stops at a comment that never ends.
static bool skip_blanks(Lexer *lexer) {
    for (const char *start = lexer->at, *end;;) {
        const char *at = lexer->at = vm_skip_space(lexer->at);
        if (at[0] == '/' && at[1] == '/') {
            lexer->at += strcspn(at, "\n");
            continue;
        }
        end = at[0] == '/' && at[1] == '*' ? at + 2 : NULL;
        while (end && *end && (end[0] != '*' || end[1] != '/')) {
            end++;
        }
        if (!end || !*end) {
            return memchr(start, '\n', (size_t)(at - start));
        }
        lexer->at = end + 2;
    }
}

static void read_number(Lexer *lexer, Token *token) {
    const char *at = lexer->at, *end;
    bool is_decimal = !(at[0] == '0' && at[1] && strchr("xXoObB", at[1])), may_have_point = is_decimal;
    for (;; at++) {
        bool is_sign = is_decimal && (*at == '+' || *at == '-') && (at[-1] | 32) == 'e';
        if (!is_digit(*at) && letter_length(at) != 1 && !is_sign && (*at != '.' || !may_have_point)) {
            break;
        }
        may_have_point &= is_digit(*at) || *at == '_';
        text_add_bytes(&lexer->literal, at, *at != '_');
    }
    lexer->at = at;
    token->kind = TOKEN_LITERAL;
    token->value = lang_number(vm_read_literal(lexer->vm, text_string(&lexer->literal), &end));
    if (!strcmp(end, "n")) {
        invalid(token, "BigInt is not part of the schema language; remove the `n`");
    } else if (*end || at[-1] == '_') {
        invalid(token, "this number is malformed; it takes no suffix, and a product needs its `*`");
    }
}

// `digits` 0 reads up to a `}`. Gives UINT32_MAX if it is malformed.
static uint32_t read_hex(Lexer *lexer, size_t digits) {
    char copy[9] = {0};
    const char *end;
    for (size_t i = 0; i < (digits ? digits : 8) && lexer->at[i]; i++) {
        copy[i] = lexer->at[i];
    }
    double code = vm_read_digits(copy, 16, &end);
    size_t length = (size_t)(end - copy);
    if (digits ? length != digits : !length || *end != '}') {
        return UINT32_MAX;
    }
    lexer->at += length + !digits;
    return (uint32_t)code;
}

static void read_escape(Lexer *lexer, Token *token) {
    static const char letters[] = "ntrbfv0", meanings[] = "\n\t\r\b\f\v";
    char c = *lexer->at++;
    if (c != 'x' && c != 'u') {
        const char *letter = strchr(letters, c);
        text_add_bytes(&lexer->literal, letter ? &meanings[letter - letters] : &c, c != '\n');
        return;
    }
    bool is_braced = c == 'u' && *lexer->at == '{';
    lexer->at += is_braced;
    size_t unicode_digits = is_braced ? 0 : 4;
    uint32_t code = read_hex(lexer, c == 'x' ? 2 : unicode_digits);
    if (code >> 10 == 0x36 && !strncmp(lexer->at, "\\u", 2)) {
        lexer->at += 2;
        uint32_t low = read_hex(lexer, 4);
        code = low >> 10 == 0x37 ? 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff)) : UINT32_MAX;
    }
    if (code > 0x10ffff || code >> 11 == 0x1b) {
        invalid(token,
                "this string holds a `\\x` or `\\u` that spells no character; write a backslash as `\\\\`");
    } else {
        text_add_code_point(&lexer->literal, code);
    }
}

static void read_string(Lexer *lexer, Token *token) {
    bool continues = *lexer->at == '}';
    char quote = (char)(continues ? '`' : *lexer->at);
    bool opens = false;
    for (lexer->at++; *lexer->at != quote;) {
        char c = *lexer->at;
        if (!c || (c == '\n' && quote != '`')) {
            invalid(token, "this string is never closed");
            return;
        }
        lexer->at++;
        opens = quote == '`' && c == '$' && *lexer->at == '{';
        if (opens) {
            break;
        }
        if (c == '\\' && *lexer->at) {
            read_escape(lexer, token);
        } else {
            text_add_bytes(&lexer->literal, &c, 1);
        }
    }
    lexer->at++;
    if (token->kind != TOKEN_INVALID) {
        if (opens) {
            token->kind = continues ? TOKEN_TEMPLATE_MIDDLE : TOKEN_TEMPLATE_START;
        } else {
            token->kind = continues ? TOKEN_TEMPLATE_END : TOKEN_LITERAL;
        }
        token->value =
            cell_value(vm_permanent_string(lexer->vm, text_string(&lexer->literal), lexer->literal.length));
    }
}

static void read_mark(Lexer *lexer, Token *token) {
    // Longer ones come first. `>` stands alone, because it also closes generics; the parser joins it up.
    static const char marks[][4] = {
        ",",  ":", "(",   ")",  "{",  "}",   "[",   "]",  ";",    "...", ".",  "===", "==",
        "=>", "=", "!==", "!=", "!",  "**=", "**",  "*=", "*",    "++",  "+=", "+",   "--",
        "-=", "-", "/=",  "/",  "%=", "%",   "<<=", "<<", "<=",   "<",   ">",  "&&=", "&&",
        "&=", "&", "||=", "||", "|=", "|",   "^=",  "^",  "?\?=", "??",  "?.", "?",   "~",
    };
    const char *at = lexer->at;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (marks[i][0] == *at && !strncmp(at, marks[i], strlen(marks[i])) &&
            (strcmp(marks[i], "?.") != 0 || !is_digit(at[2]))) {
            token->kind = TOKEN_MARK;
            token->text = marks[i];
            lexer->at += strlen(marks[i]);
            return;
        }
    }
    size_t length;
    vm_code_point(at, &length);
    lexer->at += length;
    const char *problem =
        length > 1 ? "this character belongs only in a string or a comment; use its plain ASCII form"
                   : "this character has no meaning here";
    invalid(token, *at == '#' ? "`#` has no meaning here; a comment starts with `//`" : problem);
}

static Token *innermost(const Lexer *lexer) {
    return lexer->open.count ? &lexer->tokens.items[lexer->open.items[lexer->open.count - 1]] : NULL;
}

static void read_token(Lexer *lexer, Token *token) {
    const char *start = lexer->at;
    const Token *open = innermost(lexer);
    lexer->literal.length = 0;
    if (is_digit(*start) || (*start == '.' && is_digit(start[1]))) {
        read_number(lexer, token);
    } else if (letter_length(start)) {
        for (size_t length = 1; length; lexer->at += length) {
            length = is_digit(*lexer->at) ? 1 : letter_length(lexer->at);
        }
        token->kind = TOKEN_NAME;
        token->value = cell_value(vm_permanent_string(lexer->vm, start, (size_t)(lexer->at - start)));
        token->text = as_string(token->value)->bytes;
    } else if (strchr("\"'`", *start) || (*start == '}' && open && open->kind == TOKEN_TEMPLATE_START)) {
        read_string(lexer, token);
    } else if (start[0] == '/' && start[1] == '*') {
        invalid(token, "this comment is never closed");
        lexer->at += strlen(start);
    } else {
        read_mark(lexer, token);
    }
}

static const char *opener_of(int closer) {
    if (closer == ')') {
        return "(";
    }
    return closer == ']' ? "[" : "{";
}

static void pair_brackets(Parser *parser, Lexer *lexer, const Token *token) {
    Token *open = innermost(lexer);
    int mark = token->kind == TOKEN_MARK ? token->text[0] : 0;
    if (token->kind == TOKEN_TEMPLATE_START || mark == '(' || mark == '[' || mark == '{') {
        LIST_ADD(parser->arena, lexer->open, (uint32_t)lexer->tokens.count);
    } else if (token->kind == TOKEN_TEMPLATE_END || mark == ')' || mark == ']' || mark == '}') {
        if (open && (!mark || ts_is(open, opener_of(mark)))) {
            open->closer = (uint32_t)lexer->tokens.count;
            lexer->open.count--;
        } else {
            parser->balanced = false;
        }
    }
}

void ts_tokenize(Parser *parser) {
    Lexer lexer = {
        .vm = parser->vm, .text = parser->text, .at = parser->text, .literal.arena = parser->arena};
    parser->balanced = true;
    for (bool more = true; more;) {
        Token token = {.starts_line = skip_blanks(&lexer)};
        token.at.offset = (uint32_t)(lexer.at - lexer.text);
        more = *lexer.at && lexer.tokens.count <= SOURCE_MAX_TOKENS;
        if (more && lexer.tokens.count == SOURCE_MAX_TOKENS) {
            _Static_assert(SOURCE_MAX_TOKENS == 250000, "the message names the limit");
            invalid(&token, "the file goes on past the limit of 250000 words, numbers and signs; keep bulk "
                            "data in a .npy or .csv file");
            parser->balanced = false;
        } else if (more) {
            read_token(&lexer, &token);
        }
        token.at.length = (uint32_t)(lexer.at - lexer.text) - token.at.offset;
        pair_brackets(parser, &lexer, &token);
        if (lexer.tokens.count == lexer.tokens.capacity) {
            lexer.tokens.capacity = lexer.tokens.capacity * 2 + 256;
            lexer.tokens.items =
                heap_resize(parser->vm->heap, lexer.tokens.items, lexer.tokens.capacity * sizeof token);
        }
        lexer.tokens.items[lexer.tokens.count++] = token;
    }
    parser->balanced &= !lexer.open.count;
    parser->tokens = lexer.tokens.items;
    parser->token_count = (uint32_t)lexer.tokens.count;
}
