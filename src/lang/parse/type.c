// Skips TypeScript's types, which mean nothing at run time.
#include "lang/parse/syntax.h"

void ts_skip_brackets(Parser *parser) {
    const Token *opener = ts_peek(parser, 0);
    if (opener->closer) {
        parser->position = opener->closer + 1;
    } else if (ts_is_any(opener, " ( [ { ")) {
        ts_fail(parser, opener->at, NULL, "this bracket is never closed");
    } else {
        ts_fail_expecting(parser, "a bracket");
    }
}

void ts_skip_generics(Parser *parser) {
    if (!ts_accept(parser, "<")) {
        return;
    }
    do {
        parser->position += ts_at(parser, "const") && ts_peek(parser, 1)->kind == TOKEN_NAME;
        ts_skip_type(parser);
        if (ts_accept(parser, "=")) {
            ts_skip_type(parser);
        }
    } while (ts_accept(parser, ",") && !ts_at(parser, ">"));
    ts_expect(parser, ">");
}

// Tells `(x: T) => U` from a type in parentheses that an arrow function's `=>` follows.
static bool at_function_type(const Parser *parser) {
    const Token *opener = ts_peek(parser, 0), *first = ts_peek(parser, 1);
    if (!ts_is(opener, "(") || !opener->closer || !ts_is(&parser->tokens[opener->closer + 1], "=>")) {
        return false;
    }
    const Token *after = first->closer ? &parser->tokens[first->closer + 1] : ts_peek(parser, 2);
    return ts_is_any(first, " ) ... ") || ts_is_any(after, " : , ? ) ");
}

static void skip_simple_type(Parser *parser) {
    while (ts_is_any(ts_peek(parser, 0), " keyof typeof readonly unique infer asserts new - ") &&
           !ts_peek(parser, 1)->starts_line &&
           (ts_peek(parser, 1)->kind != TOKEN_MARK || ts_peek(parser, 1)->closer)) {
        ts_advance(parser);
    }
    ts_skip_generics(parser);
    const Token *token = ts_peek(parser, 0);
    if (at_function_type(parser)) {
        parser->position = token->closer + 2;
        ts_skip_type(parser);
    } else if (token->closer || ts_is_any(token, " ( [ { ")) {
        ts_skip_brackets(parser);
    } else if (token->kind == TOKEN_NAME || token->kind == TOKEN_LITERAL) {
        ts_advance(parser);
        if (ts_is(token, "import")) {
            ts_skip_brackets(parser);
        }
        while (ts_accept(parser, ".")) {
            ts_advance(parser);
        }
        if (!ts_is_any(token, " number string boolean any unknown const ")) {
            ts_skip_generics(parser);
        }
    } else {
        ts_fail_expecting(parser, "a type");
    }
    while (ts_at(parser, "[") && !ts_peek(parser, 0)->starts_line) {
        ts_skip_brackets(parser);
    }
}

void ts_skip_type(Parser *parser) {
    if (!ts_descend(parser)) {
        return;
    }
    (void)(ts_accept(parser, "|") || ts_accept(parser, "&"));
    bool is_condition = false;
    for (;;) {
        skip_simple_type(parser);
        if (!ts_peek(parser, 0)->starts_line && ts_accept(parser, "extends")) {
            is_condition = true;
        } else if (!ts_accept(parser, "|") && !ts_accept(parser, "&") &&
                   (ts_peek(parser, 0)->starts_line || !ts_accept(parser, "is"))) {
            break;
        }
    }
    if (is_condition && ts_accept(parser, "?")) {
        ts_skip_type(parser);
        ts_expect(parser, ":");
        ts_skip_type(parser);
    }
    parser->nesting--;
}

void ts_skip_annotation(Parser *parser) {
    if (ts_accept(parser, ":")) {
        ts_skip_type(parser);
    }
}

// In `c ? (x) : y => z` and after `case`, the colon starts no return type.
static bool colon_is_spoken_for(const Parser *parser) {
    return parser->position && ts_is_any(&parser->tokens[parser->position - 1], " ? case ") &&
           !ts_is(ts_peek(parser, 1), ")") && !ts_is(ts_peek(parser, 2), ":");
}

bool ts_at_arrow(Parser *parser) {
    if (ts_peek(parser, 0)->kind == TOKEN_NAME) {
        return ts_is(ts_peek(parser, 1), "=>");
    }
    if (!ts_at(parser, "(") && !ts_at(parser, "<")) {
        return false;
    }
    Parser ahead = *parser;
    ahead.speculating = true;
    ts_skip_generics(&ahead);
    if (!ts_at(&ahead, "(")) {
        return false;
    }
    ts_skip_brackets(&ahead);
    if (!colon_is_spoken_for(parser)) {
        ts_skip_annotation(&ahead);
    }
    return ts_at(&ahead, "=>");
}

bool ts_skip_call_generics(Parser *parser) {
    if (!ts_at(parser, "<")) {
        return false;
    }
    Parser ahead = *parser;
    ahead.speculating = true;
    ahead.nesting = MAX_NESTING - 12; // a chain of comparisons is given up on soon
    ts_skip_generics(&ahead);
    if (!ts_at(&ahead, "(")) {
        return false;
    }
    parser->position = ahead.position;
    return true;
}
