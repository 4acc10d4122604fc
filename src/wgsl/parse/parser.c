// What all parts of the parser use.
#include "wgsl/parse/parser.h"

Span wgsl_token_span(const Parser *parser, const Token *token) {
    return parser->origin ? *parser->origin : (Span){parser->source, token->offset, token->length};
}

bool wgsl_syntax_error(Parser *parser, Span at, const char *message) {
    bool is_first = !parser->failed;
    if (is_first) {
        diag_error(parser->module->diags, at, "%s", message);
    }
    parser->failed = true;
    parser->token = parser->end;
    return is_first;
}

static bool expected_at(Parser *parser, const char *what, Span at) {
    const Token *token = parser->token;
    Arena *arena = parser->module->arena;
    const char *found = token->kind == TOKEN_END ? "the end"
                                                 : arena_format(arena, "`%.*s`", (int)token->length,
                                                                parser->source->text + token->offset);
    bool is_first = wgsl_syntax_error(parser, at, arena_format(arena, "expected %s, found %s", what, found));
    if (same(token->text, "?")) {
        diag_mend(parser->module->diags, "WGSL has no `a ? b : c`: write `select(c, b, a)`");
    }
    return is_first;
}

bool wgsl_expected(Parser *parser, const char *what) {
    return expected_at(parser, what, wgsl_token_span(parser, parser->token));
}

bool wgsl_accept(Parser *parser, const char *text) {
    bool found = same(parser->token->text, text);
    parser->token += found;
    return found;
}

void wgsl_expect(Parser *parser, const char *text) {
    if (wgsl_accept(parser, text) || parser->failed) {
        return;
    }
    Span at = wgsl_token_span(parser, parser->token);
    const Token *before = parser->token - 1;
    uint32_t end = before->offset + before->length;
    // A semicolon is missing from the end of its own line, not from the start of the next.
    if (*text == ';' && !parser->origin &&
        memchr(parser->source->text + end, '\n', parser->token->offset - end)) {
        at = (Span){parser->source, end, 0};
    }
    expected_at(parser, arena_format(parser->module->arena, "`%c`", *text), at);
}

static void too_deep(Parser *parser, const char *what, int limit) {
    const char *message = arena_format(parser->module->arena, "%s more than %d deep", what, limit);
    if (wgsl_syntax_error(parser, wgsl_token_span(parser, parser->token), message)) {
        diag_mend(parser->module->diags, "split it up with `let` or functions");
    }
}

void wgsl_descend(Parser *parser) {
    if (++parser->nesting > WGSL_MAX_NESTING) {
        too_deep(parser, "this is nested", WGSL_MAX_NESTING);
    }
}

Node *wgsl_start_node(Parser *parser, NodeKind kind) {
    return wgsl_node(parser->module->arena, kind, wgsl_token_span(parser, parser->token), NULL, NULL);
}

Node *wgsl_finish_node(Parser *parser, Node *node) {
    if (parser->failed) {
        return node;
    }
    if (!parser->origin) {
        node->at.length = parser->token[-1].offset + parser->token[-1].length - node->at.offset;
    }
    for (size_t i = 0; i < NODE_KIDS; i++) {
        EACH (kid, node->kid[i]) {
            node->height = kid->height < node->height ? node->height : (uint16_t)(kid->height + 1);
        }
    }
    if (node->height > WGSL_MAX_HEIGHT) {
        too_deep(parser, "operations are chained", WGSL_MAX_HEIGHT);
    }
    return node;
}

void wgsl_parse_identifier(Parser *parser, Node *into) {
    const Token *token = parser->token;
    Module *module = parser->module;
    into->name_at = wgsl_token_span(parser, token);
    into->name = token->name ? token->name : wgsl_name(module, "_", 1);
    into->text = into->name->text;
    if (!token->name) {
        wgsl_expected(parser, "a name");
    } else if (same(token->text, "_")) {
        wgsl_syntax_error(parser, into->name_at, "`_` cannot be a name");
        diag_mend(module->diags, "to discard a value, write `_ = value;` with no `let`");
    } else if (token->name->is_reserved || starts_with(token->text, "__")) {
        wgsl_syntax_error(parser, into->name_at,
                          arena_format(module->arena, "`%s` is a reserved word in WGSL", token->text));
        if (same(token->text, "mod") && same(token[1].text, "(")) {
            diag_mend(module->diags, "for a remainder, write `a %% b`");
        } else if (into->kind != NODE_NAME) {
            diag_mend(module->diags, "choose another name, such as `my_%s`", token->text);
        }
    } else {
        parser->token++;
    }
}
