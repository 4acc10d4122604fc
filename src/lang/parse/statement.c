// Statements and declarations.
#include "lang/parse/syntax.h"

enum { MAX_SYNTAX_ERRORS = 20 };

static Node *statement(Parser *parser);

static bool at_statement_end(const Parser *parser) {
    const Token *token = ts_peek(parser, 0);
    return token->starts_line || token->kind == TOKEN_END || ts_is_any(token, " ; } const ");
}

static Node *ended(Parser *parser, Node *node) {
    if (!at_statement_end(parser)) {
        ts_fail_expecting(parser, "`;` or a new line");
    }
    ts_accept(parser, ";");
    return node;
}

static Node *empty(Parser *parser) {
    return ts_node(parser, NODE_EXPRESSION, ts_peek(parser, 0)->at, NULL, NULL);
}

static Node *declarators(Parser *parser) {
    const Token *keyword = ts_advance(parser);
    NodeKind kind = NODE_VAR;
    if (ts_is(keyword, "const")) {
        kind = NODE_CONST;
    } else if (ts_is(keyword, "let")) {
        kind = NODE_LET;
    }
    Node *first = NULL, **last = &first;
    do {
        Node *target = ts_pattern(parser);
        ts_accept(parser, "!");
        ts_skip_annotation(parser);
        Node *value = ts_accept(parser, "=") ? ts_assignment(parser) : NULL;
        if (!value && (kind == NODE_CONST || target->kind != NODE_NAME) &&
            !ts_is_any(ts_peek(parser, 0), " of in ")) {
            ts_fail_expecting(parser, "`=` and a value");
        }
        *last = ts_node(parser, NODE_DECLARATOR, target->at, target, value);
        last = &(*last)->next;
    } while (ts_accept(parser, ","));
    return ts_node(parser, kind, keyword->at, first, NULL);
}

static Node *condition(Parser *parser) {
    const Token *opener = ts_peek(parser, 0);
    ts_expect(parser, "(");
    Node *node = ts_expression(parser);
    ts_close(parser, opener);
    return node;
}

static Node *body(Parser *parser) {
    Node *node = statement(parser);
    if (node->kind >= NODE_LET && node->kind <= NODE_ENUM) {
        return ts_fail(parser, node->at, "put braces around it", "a declaration cannot stand alone here");
    }
    return node;
}

static Node *if_statement(Parser *parser, Extent start) {
    Node *first = NULL, **last = &first;
    do {
        Node *test = condition(parser);
        *last = ts_node(parser, NODE_IF, start, test, NULL);
        (*last)->b = body(parser);
        last = &(*last)->c;
        if (!ts_accept(parser, "else")) {
            return first;
        }
    } while (ts_accept(parser, "if"));
    *last = body(parser);
    return first;
}

static Node *for_statement(Parser *parser, Extent start) {
    const Token *opener = ts_peek(parser, 0);
    ts_refuse_word(parser);
    ts_expect(parser, "(");
    Node *first = NULL, *second = NULL, *update = NULL;
    if (ts_is_any(ts_peek(parser, 0), " const let var ")) {
        first = declarators(parser);
    } else if (!ts_at(parser, ";")) {
        parser->in_is_end = true;
        first = ts_expression(parser);
        parser->in_is_end = false;
    }
    bool is_in = ts_accept(parser, "in"), is_each = is_in || ts_accept(parser, "of");
    if (is_each) {
        second = ts_expression(parser);
        if (first && first->kind >= NODE_VAR && (first->a->b || first->a->next)) {
            ts_fail(parser, first->at, NULL, "this loop declares one variable, with no `=`");
        }
    } else {
        ts_expect(parser, ";");
        second = ts_at(parser, ";") ? NULL : ts_expression(parser);
        ts_expect(parser, ";");
        update = ts_at(parser, ")") ? NULL : ts_expression(parser);
    }
    if (is_in) {
        second = ts_node(parser, NODE_UNARY, second->at, second, NULL);
        second->op = OP_KEYS;
    }
    ts_close(parser, opener);
    Node *node = ts_node(parser, is_each ? NODE_FOR_OF : NODE_FOR, start, first, second);
    node->c = update;
    node->d = body(parser);
    return node;
}

static Node *while_statement(Parser *parser, Extent start) {
    Node *test = condition(parser), *node = ts_node(parser, NODE_FOR, start, NULL, test);
    node->d = body(parser);
    return node;
}

static Node *do_statement(Parser *parser, Extent start) {
    Node *node = ts_node(parser, NODE_FOR, start, NULL, NULL);
    node->flag = true;
    node->d = body(parser);
    ts_expect(parser, "while");
    node->b = condition(parser);
    ts_accept(parser, ";");
    return node;
}

static Node *switch_statement(Parser *parser, Extent start) {
    Node *value = condition(parser), *node = ts_node(parser, NODE_SWITCH, start, value, NULL),
         **last = &node->b;
    const Token *opener = ts_peek(parser, 0);
    ts_expect(parser, "{");
    for (bool has_default = false;; last = &(*last)->next) {
        Node *test = ts_accept(parser, "case") ? ts_expression(parser) : NULL;
        if (!test && (has_default || !ts_accept(parser, "default"))) {
            break;
        }
        has_default |= !test;
        ts_expect(parser, ":");
        *last = ts_node(parser, NODE_CASE, start, test, NULL);
        (*last)->b = ts_statements(parser);
    }
    ts_close(parser, opener);
    return node;
}

static Node *jump_statement(Parser *parser, NodeKind kind, Extent start) {
    Node *operand;
    if (at_statement_end(parser) && kind != NODE_THROW) {
        operand = NULL;
    } else if (kind >= NODE_RETURN) {
        operand = ts_expression(parser);
    } else {
        operand = ts_name(parser);
    }
    return ended(parser, ts_node(parser, kind, start, operand, NULL));
}

static Node *function_declaration(Parser *parser, Extent start) {
    ts_accept(parser, "*");
    Node *name = ts_name(parser), *function = ts_function(parser, NODE_FUNCTION, start, name);
    function->c = NULL;
    return function->flag ? ended(parser, empty(parser))
                          : ts_node(parser, NODE_HOISTED, start, name, function);
}

static Node *enum_declaration(Parser *parser, Extent start) {
    Node *name = ts_name(parser), *first = NULL, **last = &first;
    const Token *opener = ts_peek(parser, 0);
    ts_expect(parser, "{");
    for (bool more = true; more && !ts_at(parser, "}"); more = ts_accept(parser, ",")) {
        const Token *token = ts_peek(parser, 0);
        if (token->value.kind != LANG_STRING || token->kind > TOKEN_LITERAL) {
            return ts_fail_expecting(parser, "a name");
        }
        Node *member = ts_literal(parser, ts_advance(parser)->at, token->value);
        Node *value = ts_accept(parser, "=") ? ts_assignment(parser) : NULL;
        *last = ts_node(parser, NODE_DECLARATOR, member->at, member, value);
        last = &(*last)->next;
    }
    ts_close(parser, opener);
    return ts_node(parser, NODE_ENUM, start, name, first);
}

static void skip_token(Parser *parser) {
    const Token *token = ts_advance(parser);
    parser->position = token->closer ? token->closer + 1 : parser->position;
}

// An import, an export list or something declared to exist elsewhere.
static Node *skip_statement(Parser *parser) {
    do {
        if (ts_accept(parser, ":")) {
            ts_skip_type(parser);
        } else if (ts_at(parser, "{")) {
            ts_skip_brackets(parser);
        } else {
            ts_accept(parser, "from");
            skip_token(parser);
        }
    } while (!at_statement_end(parser) || ts_at(parser, "from"));
    return ended(parser, empty(parser));
}

static Node *export_statement(Parser *parser, Extent start) {
    if (ts_at(parser, "{") || ts_at(parser, "*") ||
        (ts_at(parser, "type") && ts_is(ts_peek(parser, 1), "{"))) {
        return skip_statement(parser);
    }
    const Token *keyword = ts_peek(parser, 0);
    if (!ts_accept(parser, "default") || ts_at(parser, "interface") ||
        (ts_at(parser, "function") && ts_peek(parser, 1)->kind == TOKEN_NAME)) {
        return statement(parser);
    }
    Node *name = ts_literal(parser, keyword->at, keyword->value), *value = ts_assignment(parser);
    name->kind = NODE_NAME;
    return ended(parser, ts_node(parser, NODE_CONST, start,
                                 ts_node(parser, NODE_DECLARATOR, start, name, value), NULL));
}

// Words that start a declaration only when a name follows on the same line. NULL if this is none.
static Node *type_declaration(Parser *parser) {
    const Token *token = ts_peek(parser, 0), *next = ts_peek(parser, 1);
    if (next->kind != TOKEN_NAME || next->starts_line ||
        !ts_is_any(token, " type interface declare namespace module abstract ")) {
        return NULL;
    }
    parser->position += 2;
    if (ts_is(token, "declare")) {
        if (!ts_is_any(next, " type interface ")) {
            return skip_statement(parser);
        }
        token = next;
        ts_advance(parser);
    }
    ts_skip_generics(parser);
    if (ts_is(token, "type")) {
        ts_expect(parser, "=");
        ts_skip_type(parser);
        return ended(parser, empty(parser));
    }
    if (!ts_is(token, "interface")) {
        return ts_fail(parser, token->at, "use a plain object",
                       arena_format(parser->arena, "`%s` is not part of the schema language", token->text));
    }
    while (ts_accept(parser, "extends") || ts_accept(parser, ",")) {
        ts_skip_type(parser);
    }
    ts_skip_brackets(parser);
    return empty(parser);
}

// NULL if the word starts an expression.
static Node *keyword_statement(Parser *parser) {
    static const struct {
        const char *word;
        Node *(*parse)(Parser *parser, Extent start);
        NodeKind jump;
    } keywords[] = {
        {"if", .parse = if_statement},         {"for", .parse = for_statement},
        {"while", .parse = while_statement},   {"do", .parse = do_statement},
        {"switch", .parse = switch_statement}, {"function", .parse = function_declaration},
        {"enum", .parse = enum_declaration},   {"export", .parse = export_statement},
        {"break", .jump = NODE_BREAK},         {"continue", .jump = NODE_CONTINUE},
        {"return", .jump = NODE_RETURN},       {"throw", .jump = NODE_THROW},
    };
    Extent start = ts_peek(parser, 0)->at;
    parser->position += ts_at(parser, "const") && ts_is(ts_peek(parser, 1), "enum");
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (ts_accept(parser, keywords[i].word)) {
            return keywords[i].parse ? keywords[i].parse(parser, start)
                                     : jump_statement(parser, keywords[i].jump, start);
        }
    }
    if (ts_is_any(ts_peek(parser, 0), " const let var ")) {
        return ended(parser, declarators(parser));
    }
    if (ts_at(parser, "import") && !ts_is_any(ts_peek(parser, 1), " ( . ")) {
        return skip_statement(parser);
    }
    if (ts_is(ts_peek(parser, 1), ":")) {
        Node *label = ts_name(parser);
        ts_advance(parser);
        return ts_node(parser, NODE_LABELLED, start, label, body(parser));
    }
    return type_declaration(parser);
}

static Node *statement(Parser *parser) {
    const Token *token = ts_peek(parser, 0);
    if (ts_accept(parser, ";") || !ts_descend(parser)) {
        return empty(parser);
    }
    Node *node = token->kind == TOKEN_NAME ? keyword_statement(parser) : NULL;
    if (!node && ts_accept(parser, "{")) {
        node = ts_node(parser, NODE_BLOCK, token->at, ts_statements(parser), NULL);
        ts_close(parser, token);
    } else if (!node) {
        node = ended(parser, ts_node(parser, NODE_EXPRESSION, token->at, ts_expression(parser), NULL));
    }
    parser->nesting--;
    return node;
}

// Goes on from the first place past the error that surely starts a statement of the same block.
static void recover(Parser *parser, uint32_t start) {
    if (!parser->balanced || parser->error_count >= MAX_SYNTAX_ERRORS) {
        return;
    }
    uint32_t error = parser->position;
    parser->failed = false;
    parser->position = start;
    for (skip_token(parser); ts_peek(parser, 0)->kind != TOKEN_END && !ts_at(parser, "}");
         skip_token(parser)) {
        const Token *token = ts_peek(parser, 0);
        if (parser->position >= error && token->starts_line && !ts_is(token, "else") &&
            (ts_is(token - 1, ";") || ts_is_any(token, " const let var function export if for "))) {
            return;
        }
    }
}

Node *ts_statements(Parser *parser) {
    Node *first = NULL, **last = &first;
    while (ts_peek(parser, 0)->kind != TOKEN_END && !ts_is_any(ts_peek(parser, 0), " } case default ")) {
        uint32_t start = parser->position;
        *last = statement(parser);
        last = &(*last)->next;
        if (parser->failed) {
            recover(parser, start);
        }
    }
    return first;
}

bool ts_parse(LangVm *vm, Arena *arena, const char *text, Node **statements) {
    Parser parser = {.vm = vm, .arena = arena, .text = text};
    ts_tokenize(&parser);
    *statements = ts_statements(&parser);
    if (ts_peek(&parser, 0)->kind != TOKEN_END) {
        ts_fail_expecting(&parser, "a statement");
    }
    heap_free(vm->heap, parser.tokens);
    return !parser.error_count;
}
