// The parser's cursor, and its errors.
#include "lang/parse/syntax.h"

#include <string.h>

const Token *ts_peek(const Parser *parser, uint32_t ahead) {
    uint32_t last = parser->token_count - 1;
    return &parser
                ->tokens[parser->failed || parser->position + ahead > last ? last : parser->position + ahead];
}

const Token *ts_advance(Parser *parser) {
    const Token *token = ts_peek(parser, 0);
    parser->position += token->kind != TOKEN_END;
    return token;
}

static bool has_text(const Token *token) {
    return token->kind == TOKEN_NAME || token->kind == TOKEN_MARK;
}

bool ts_is(const Token *token, const char *text) {
    return has_text(token) && token->text[0] == text[0] && !strcmp(token->text, text);
}

bool ts_is_any(const Token *token, const char *words) {
    for (const char *at = words; has_text(token) && (at = strstr(at, token->text)); at++) {
        if (at[-1] == ' ' && at[token->at.length] == ' ') {
            return true;
        }
    }
    return false;
}

bool ts_at(const Parser *parser, const char *text) {
    return ts_is(ts_peek(parser, 0), text);
}

bool ts_accept(Parser *parser, const char *text) {
    bool found = ts_at(parser, text);
    parser->position += found;
    return found;
}

Node *ts_fail(Parser *parser, Extent at, const char *mend, const char *message) {
    if (!parser->failed && !parser->speculating) {
        parser->error_count++;
        diag_error(parser->vm->diags, (Span){parser->vm->source, at.offset, at.length}, "%s", message);
        if (mend) {
            diag_mend(parser->vm->diags, "%s", mend);
        }
    }
    parser->failed = true;
    return parser->speculating ? &parser->unread : ts_literal(parser, at, UNDEFINED);
}

Node *ts_fail_expecting(Parser *parser, const char *wanted) {
    const Token *token = ts_peek(parser, 0);
    if (parser->failed || parser->speculating || token->kind == TOKEN_INVALID) {
        return ts_fail(parser, token->at, NULL, token->problem);
    }
    const char *found;
    if (token->kind == TOKEN_END) {
        found = "the end of the file";
    } else if (has_text(token)) {
        found = arena_format(parser->arena, "`%s`", token->text);
    } else if (token->kind > TOKEN_TEMPLATE_START) {
        found = "`}`";
    } else {
        found = lang_kind_name(token->value.kind);
    }
    return ts_fail(parser, token->at, NULL,
                   arena_format(parser->arena, "expected %s, not %s", wanted, found));
}

void ts_expect(Parser *parser, const char *text) {
    if (!ts_accept(parser, text)) {
        ts_fail_expecting(parser, parser->speculating ? text : arena_format(parser->arena, "`%s`", text));
    }
}

void ts_close(Parser *parser, const Token *opener) {
    if (parser->failed) {
        return;
    }
    const char *closer = "}";
    if (ts_is(opener, "(")) {
        closer = ")";
    } else if (ts_is(opener, "[")) {
        closer = "]";
    }
    ts_expect(parser, closer);
    if (parser->failed && !opener->closer && !parser->speculating) {
        Position open = span_position(vm_span(parser->vm, opener->at));
        diag_mend(parser->vm->diags, "the `%s` at line %u, column %u is still open", opener->text, open.line,
                  open.column);
    }
}

bool ts_refuse_word(Parser *parser) {
    static const struct {
        const char *words, *mend;
    } refused[] = {
        {" class super extends ", "use a function that returns a plain object"},
        {" async await ", "`yield;` waits for the next frame, and for what `copy` reads back"},
        {" try catch finally ", "an error ends the run; test for the case with `if`"},
        {" instanceof ", "use `typeof` or `Array.isArray`"},
        {" import ", "a schema is one file; declare what it needs in it"},
        {" with debugger ", "remove it"},
    };
    const Token *token = ts_peek(parser, 0), *next = ts_peek(parser, 1);
    if (token->kind != TOKEN_NAME ||
        (ts_is(token, "async") && next->kind != TOKEN_NAME && !ts_is(next, "("))) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        if (ts_is_any(token, refused[i].words)) {
            ts_fail(parser, token->at, refused[i].mend,
                    arena_format(parser->arena, "`%s` is not part of the schema language", token->text));
            return true;
        }
    }
    return false;
}

bool ts_descend(Parser *parser) {
    if (parser->nesting >= MAX_NESTING) {
        ts_fail(parser, ts_peek(parser, 0)->at, "give the inner parts names of their own",
                arena_format(parser->arena, "this is nested more than %d deep", MAX_NESTING));
        return false;
    }
    parser->nesting++;
    return true;
}

Node *ts_node(Parser *parser, NodeKind kind, Extent start, Node *a, Node *b) {
    Extent last = parser->tokens[parser->position - (parser->position > 0)].at;
    if (last.offset >= start.offset) {
        start.length = last.offset + last.length - start.offset;
    }
    Node *node = ARENA_NEW(parser->arena, Node);
    *node = (Node){.kind = (uint8_t)kind, .at = start, .a = a, .b = b};
    return node;
}

Node *ts_literal(Parser *parser, Extent at, LangValue value) {
    Node *node = ARENA_NEW(parser->arena, Node);
    *node = (Node){.kind = NODE_LITERAL, .at = at, .value = value};
    return node;
}

Node *ts_name(Parser *parser) {
    static const char reserved[] =
        " break case const continue default delete do else enum export false for function "
        "if in let new null return switch this throw true typeof var void while yield ";
    const Token *token = ts_peek(parser, 0);
    if (token->kind != TOKEN_NAME || ts_refuse_word(parser) || ts_is_any(token, reserved)) {
        return ts_fail_expecting(parser, token->kind == TOKEN_NAME ? "a name or a value" : "a name");
    }
    Node *name = ts_literal(parser, ts_advance(parser)->at, token->value);
    name->kind = NODE_NAME;
    return name;
}
