#include "wgsl/parse/parser.h"

#include <ctype.h>

// A `<` that may yet turn out to open template arguments.
typedef struct Candidate {
    size_t token;
    unsigned depth;
} Candidate;

typedef struct Lexer {
    Module *module;
    const Source *source;
    const Span *origin;
    bool is_pattern;
    const char *next;
    LIST(Token) tokens;
    LIST(Candidate) candidates;
    unsigned depth; // of parentheses and brackets
} Lexer;

// Longer ones before their prefixes.
static const char symbols[][4] = {"(",   ")",  ";",  ",",  ".",  "[",  "]",  "{",  "}",  ":",  "@",  "<<=",
                                  ">>=", "&&", "||", "->", "==", "!=", "<=", ">=", "<<", ">>", "++", "--",
                                  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "=",  "+",  "-",  "*",
                                  "/",   "%",  "&",  "|",  "^",  "<",  ">",  "!",  "~",  "#",  "?"};

static Span here(const Lexer *lexer, size_t length) {
    return lexer->origin
               ? *lexer->origin
               : (Span){lexer->source, (uint32_t)(lexer->next - lexer->source->text), (uint32_t)length};
}

// WGSL's line breaks beyond ASCII.
static size_t wide_break(const char *text) {
    return starts_with(text, "\xc2\x85")                                            ? 2
           : starts_with(text, "\xe2\x80\xa8") || starts_with(text, "\xe2\x80\xa9") ? 3
                                                                                    : 0;
}

static size_t blank_length(const char *text) {
    if ((unsigned char)*text < 0x80) {
        return *text == ' ' || (*text >= '\t' && *text <= '\r');
    }
    // Not WGSL's own, but a web page indents with it.
    if (starts_with(text, "\xc2\xa0")) {
        return 2;
    }
    return starts_with(text, "\xe2\x80\x8e") || starts_with(text, "\xe2\x80\x8f") ? 3 : wide_break(text);
}

// Punctuation that word processors put in: wide spaces, curly quotes, dashes, minus and times
// signs.
static bool is_typographic(const char *text) {
    return starts_with(text, "\xc3\x97") || starts_with(text, "\xe2\x80") || starts_with(text, "\xe2\x88") ||
           starts_with(text, "\xe3\x80\x80");
}

static bool is_letter(const char *text) {
    unsigned char byte = (unsigned char)*text;
    return byte < 0x80 ? isalnum(byte) || byte == '_' : !blank_length(text) && !is_typographic(text);
}

static bool skip_block_comment(Lexer *lexer) {
    Span start = here(lexer, 2);
    size_t open = 0;
    do {
        if (!*lexer->next) {
            return diag_error(lexer->module->diags, start, "this comment is never closed");
        }
        bool opens = starts_with(lexer->next, "/*");
        bool closes = starts_with(lexer->next, "*/");
        open = open + opens - closes;
        lexer->next += opens || closes ? 2 : 1;
    } while (open);
    return true;
}

static bool skip_blanks(Lexer *lexer) {
    for (;;) {
        size_t blank = blank_length(lexer->next);
        if (blank) {
            lexer->next += blank;
        } else if (lexer->next[0] == '/' && lexer->next[1] == '/') {
            lexer->next += strcspn(lexer->next, "\n\v\f");
        } else if (lexer->next[0] != '/' || lexer->next[1] != '*') {
            return true;
        } else if (!skip_block_comment(lexer)) {
            return false;
        }
    }
}

// Takes in any letters that follow, so that the parser can refuse the whole.
static size_t number_length(const char *text) {
    char exponent = text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 'p' : 'e';
    size_t length = 1;
    while (isalnum((unsigned char)text[length]) || text[length] == '.' || text[length] == '_' ||
           ((text[length] == '+' || text[length] == '-') &&
            tolower((unsigned char)text[length - 1]) == exponent)) {
        length++;
    }
    return length;
}

static Candidate *innermost(Lexer *lexer) {
    Candidate *last = lexer->candidates.count ? &lexer->candidates.items[lexer->candidates.count - 1] : NULL;
    return last && last->depth >= lexer->depth ? last : NULL;
}

// The template list discovery of the WGSL specification.
static void follow_templates(Lexer *lexer, const char *symbol) {
    size_t count = lexer->tokens.count;
    bool closes = *symbol == ')' || *symbol == ']';
    if (same(symbol, "<") && count && lexer->tokens.items[count - 1].kind == TOKEN_WORD) {
        LIST_ADD(lexer->module->arena, lexer->candidates, (Candidate){count, lexer->depth});
    } else if (*symbol == '(' || *symbol == '[') {
        lexer->depth++;
    } else if (closes || same(symbol, "&&") || same(symbol, "||")) {
        while (innermost(lexer)) {
            lexer->candidates.count--;
        }
        lexer->depth -= closes && lexer->depth;
    } else if (strchr(";{:", *symbol) || same(symbol, "=") ||
               (symbol[1] && !strchr("=!<>", *symbol) && symbol[1] == '=')) {
        lexer->depth = 0;
        lexer->candidates.count = 0;
    }
}

static bool read_symbol(Lexer *lexer, Token *token) {
    token->kind = TOKEN_SYMBOL;
    const Candidate *open = *lexer->next == '>' ? innermost(lexer) : NULL;
    if (open) {
        lexer->tokens.items[open->token].text = TEMPLATE_OPEN;
        lexer->candidates.count--;
        token->text = TEMPLATE_CLOSE;
        token->length = 1;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (symbols[i][0] == *lexer->next && starts_with(lexer->next, symbols[i])) {
            token->text = symbols[i];
            token->length = (uint32_t)strlen(symbols[i]);
            follow_templates(lexer, token->text);
            return true;
        }
    }
    diag_error(lexer->module->diags, here(lexer, 1), "this character has no meaning in WGSL");
    if (is_typographic(lexer->next)) {
        diag_mend(lexer->module->diags, "it is a typographic space, quote or sign: type the plain one");
    }
    return false;
}

static bool read_token(Lexer *lexer, Token *token) {
    const char *text = lexer->next;
    if (isdigit((unsigned char)text[*text == '.'])) {
        token->kind = TOKEN_NUMBER;
        token->length = (uint32_t)number_length(text);
    } else if (is_letter(text) || (*text == '$' && lexer->is_pattern)) {
        token->length = *text == '$';
        while (is_letter(text + token->length)) {
            token->length++;
        }
        token->kind = TOKEN_WORD;
        token->name = wgsl_name(lexer->module, text, token->length);
        token->text = token->name->text;
        return true;
    } else if (*text == '"') {
        token->kind = TOKEN_STRING;
        token->length = (uint32_t)strcspn(text + 1, "\"\n") + 2;
        if (text[token->length - 1] != '"') {
            return diag_error(lexer->module->diags, here(lexer, 1), "this text has no closing quote");
        }
    } else {
        return read_symbol(lexer, token);
    }
    token->text = arena_copy(lexer->module->arena, text, token->length);
    return true;
}

const Token *wgsl_tokenize(const Parser *parser, size_t *count) {
    Module *module = parser->module;
    const Source *source = parser->source;
    Lexer lexer = {.module = module,
                   .source = source,
                   .origin = parser->origin,
                   .is_pattern = parser->is_pattern,
                   .next = source->text};
    while (skip_blanks(&lexer)) {
        Token token = {.offset = (uint32_t)(lexer.next - source->text), .text = ""};
        if (*lexer.next && !read_token(&lexer, &token)) {
            break;
        }
        if (!lexer.origin && ++module->tokens > SOURCE_MAX_TOKENS) {
            diag_error(module->diags, here(&lexer, token.length),
                       "the shader goes on past the limit of %d words, numbers and signs", SOURCE_MAX_TOKENS);
            diag_mend(module->diags, "keep bulk data in a .npy or .csv file");
            break;
        }
        LIST_ADD(module->arena, lexer.tokens, token);
        lexer.next += token.length;
        if (token.kind == TOKEN_END) {
            *count = lexer.tokens.count;
            return lexer.tokens.items;
        }
    }
    return NULL;
}
