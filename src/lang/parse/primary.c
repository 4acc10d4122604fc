// Literals, patterns and functions.
#include "lang/parse/syntax.h"

static Node *spread_or_value(Parser *parser) {
    Extent start = ts_peek(parser, 0)->at;
    if (ts_accept(parser, "...")) {
        Node *spread = ts_assignment(parser);
        return ts_node(parser, NODE_SPREAD, start, spread, NULL);
    }
    return ts_assignment(parser);
}

// Commas between elements and between properties may be left out.
static bool another_element(Parser *parser) {
    const Token *next = ts_peek(parser, 0);
    bool follows = ts_accept(parser, ",") || ts_is(next, "{") || next->kind == TOKEN_LITERAL ||
                   next->kind == TOKEN_TEMPLATE_START ||
                   (next->kind == TOKEN_NAME && !ts_is_any(next, " const let var function export "));
    return follows && !ts_at(parser, "]");
}

// Only `key:` can follow without one, so that `{a: 2 PI}` is an error.
static bool another_property(Parser *parser) {
    return (ts_accept(parser, ",") || ts_is(ts_peek(parser, 1), ":")) && !ts_at(parser, "}");
}

static Node *array_literal(Parser *parser) {
    const Token *opener = ts_advance(parser);
    Node *first = NULL, **last = &first;
    for (bool more = !ts_at(parser, "]"); more; more = another_element(parser)) {
        *last =
            ts_at(parser, ",") ? ts_node(parser, NODE_HOLE, opener->at, NULL, NULL) : spread_or_value(parser);
        last = &(*last)->next;
    }
    ts_close(parser, opener);
    return ts_node(parser, NODE_ARRAY, opener->at, first, NULL);
}

static Node *with_default(Parser *parser, Node *target) {
    if (!ts_accept(parser, "=")) {
        return target;
    }
    Node *value = ts_assignment(parser), *node = ts_node(parser, NODE_ASSIGN, target->at, target, value);
    node->op = OP_SET;
    node->flag = true;
    return node;
}

static Node *property_key(Parser *parser) {
    const Token *token = ts_peek(parser, 0);
    if (ts_accept(parser, "[")) {
        Node *key = ts_assignment(parser);
        ts_close(parser, token);
        return key;
    }
    if (token->kind != TOKEN_NAME && token->kind != TOKEN_LITERAL) {
        return ts_fail_expecting(parser, "a property's name");
    }
    if (ts_is(token, "__proto__")) {
        return ts_fail(parser, token->at, "copy the properties with `...`",
                       "prototypes are not part of the schema language");
    }
    return ts_literal(parser, ts_advance(parser)->at, token->value);
}

static Node *property(Parser *parser) {
    const Token *token = ts_peek(parser, 0), *next = ts_peek(parser, 1);
    if (ts_is(token, "...")) {
        return spread_or_value(parser);
    }
    if (next->kind == TOKEN_NAME && ts_is_any(token, " get set async ") && !ts_refuse_word(parser)) {
        return ts_fail(parser, token->at, "use a plain property or a method",
                       "getters and setters are not part of the schema language");
    }
    if (token->kind == TOKEN_NAME && ts_is_any(next, " , } = ")) {
        Node *value = with_default(parser, ts_name(parser));
        return ts_node(parser, NODE_PROPERTY, token->at, ts_literal(parser, token->at, token->value), value);
    }
    ts_accept(parser, "*");
    Node *key = property_key(parser), *value;
    if (ts_at(parser, "(") || ts_at(parser, "<")) {
        value = ts_function(parser, NODE_FUNCTION, token->at, NULL);
    } else {
        ts_expect(parser, ":");
        value = ts_assignment(parser);
    }
    return ts_node(parser, NODE_PROPERTY, token->at, key, value);
}

static Node *object_literal(Parser *parser) {
    const Token *opener = ts_advance(parser);
    Node *first = NULL, **last = &first;
    for (bool more = !ts_at(parser, "}"); more; more = another_property(parser)) {
        *last = property(parser);
        last = &(*last)->next;
    }
    if (opener->closer && ts_at(parser, ";")) {
        ts_fail(parser, ts_peek(parser, 0)->at, "write `,`",
                "an object's properties are separated by commas, not `;`");
    }
    ts_close(parser, opener);
    return ts_node(parser, NODE_OBJECT, opener->at, first, NULL);
}

Node *ts_pattern(Parser *parser) {
    if (ts_at(parser, "[")) {
        return array_literal(parser);
    }
    if (ts_at(parser, "{")) {
        return object_literal(parser);
    }
    return ts_name(parser);
}

static Node *parameters(Parser *parser) {
    const Token *opener = ts_peek(parser, 0);
    Node *first = NULL, **last = &first;
    ts_expect(parser, "(");
    if (ts_accept(parser, "this")) {
        ts_skip_annotation(parser);
        ts_accept(parser, ",");
    }
    for (bool more = true; more && !ts_at(parser, ")"); last = &(*last)->next) {
        bool is_rest = ts_accept(parser, "...");
        Node *target = ts_pattern(parser);
        ts_accept(parser, "?");
        ts_skip_annotation(parser);
        *last =
            is_rest ? ts_node(parser, NODE_SPREAD, target->at, target, NULL) : with_default(parser, target);
        more = ts_accept(parser, ",") && !is_rest;
    }
    ts_close(parser, opener);
    return first;
}

Node *ts_function(Parser *parser, NodeKind kind, Extent start, Node *name) {
    ts_skip_generics(parser);
    Node *list = kind == NODE_ARROW && !ts_at(parser, "(") ? ts_name(parser) : parameters(parser),
         *body = NULL;
    ts_skip_annotation(parser);
    if (kind == NODE_ARROW) {
        ts_expect(parser, "=>");
    }
    const Token *opener = ts_peek(parser, 0);
    if (ts_accept(parser, "{")) {
        bool in_was_end = parser->in_is_end;
        parser->in_is_end = false;
        body = ts_statements(parser);
        parser->in_is_end = in_was_end;
        ts_close(parser, opener);
    } else if (kind == NODE_ARROW) {
        Node *result = ts_assignment(parser);
        body = ts_node(parser, NODE_RETURN, result->at, result, NULL);
    } else if (!name) {
        ts_expect(parser, "{");
    }
    Node *function = ts_node(parser, kind, start, list, body);
    function->c = name;
    function->flag = kind == NODE_FUNCTION && !ts_is(opener, "{");
    return function;
}

Node *ts_arguments(Parser *parser) {
    const Token *opener = ts_advance(parser);
    Node *first = NULL, **last = &first;
    for (bool more = true; more && !ts_at(parser, ")"); more = ts_accept(parser, ",")) {
        *last = spread_or_value(parser);
        last = &(*last)->next;
    }
    ts_close(parser, opener);
    return first;
}

static Node *template_literal(Parser *parser) {
    const Token *part = ts_advance(parser);
    Node *first = ts_literal(parser, part->at, part->value), *last = first;
    while (part->kind != TOKEN_TEMPLATE_END) {
        last = last->next = ts_expression(parser);
        part = ts_peek(parser, 0);
        if (part->kind < TOKEN_TEMPLATE_MIDDLE) {
            return ts_fail_expecting(parser, "the `}` that ends `${`");
        }
        last = last->next = ts_literal(parser, ts_advance(parser)->at, part->value);
    }
    return ts_node(parser, NODE_TEMPLATE, first->at, first, NULL);
}

// Where `new` is allowed it means the same as a call.
static Node *construction(Parser *parser) {
    Extent start = ts_advance(parser)->at;
    const Token *token = ts_peek(parser, 0);
    Node *name = ts_name(parser);
    if (!parser->failed && !ts_is_any(token, " Array Error RangeError TypeError ")) {
        const char *mend = vm_absent_name_mend(token->text);
        return ts_fail(
            parser, start, mend ? mend : "use a function that returns a plain object",
            arena_format(parser->arena, "`new %s` is not part of the schema language", token->text));
    }
    ts_skip_generics(parser);
    Node *arguments = ts_at(parser, "(") ? ts_arguments(parser) : NULL;
    return ts_node(parser, NODE_CALL, start, name, arguments);
}

static Node *word(Parser *parser) {
    const Token *token = ts_peek(parser, 0);
    if (ts_is(token, "new")) {
        return construction(parser);
    }
    if (ts_accept(parser, "function")) {
        ts_accept(parser, "*");
        Node *name = ts_peek(parser, 0)->kind == TOKEN_NAME ? ts_name(parser) : NULL;
        Node *function = ts_function(parser, NODE_FUNCTION, token->at, name);
        return function->flag ? ts_fail_expecting(parser, "`{`") : function;
    }
    if (!ts_is_any(token, " true false null this ")) {
        return ts_name(parser);
    }
    Node *node = ts_literal(parser, ts_advance(parser)->at, token->value);
    if (ts_is(token, "this")) {
        node->kind = NODE_NAME;
    } else {
        node->value = ts_is(token, "null") ? (LangValue){.kind = LANG_NULL} : lang_bool(ts_is(token, "true"));
    }
    return node;
}

Node *ts_primary(Parser *parser) {
    const Token *token = ts_peek(parser, 0);
    switch (token->kind) {
    case TOKEN_LITERAL:
        return ts_literal(parser, ts_advance(parser)->at, token->value);
    case TOKEN_TEMPLATE_START:
        return template_literal(parser);
    case TOKEN_NAME:
        return word(parser);
    default:
        break;
    }
    if (ts_is(token, "/") || ts_is(token, "/=")) {
        return ts_fail(parser, token->at, vm_absent_name_mend("RegExp"),
                       "regular expressions are not part of the schema language");
    }
    if (ts_is(token, "[") || ts_is(token, "{")) {
        return ts_pattern(parser);
    }
    if (!ts_accept(parser, "(")) {
        return ts_fail_expecting(parser, "a value");
    }
    Node *inner = ts_expression(parser);
    ts_close(parser, token);
    inner->in_parentheses = true;
    return inner;
}
