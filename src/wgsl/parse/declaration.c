#include "wgsl/parse/parser.h"

// A filter, wherever it stands, is taken to hold for the whole shader.
static void parse_diagnostic(Parser *parser) {
    wgsl_expect(parser, "(");
    const Node *severity = wgsl_parse_list(parser, ")");
    if (severity && severity->text && severity->next && severity->next->text &&
        !same(severity->text, "error")) {
        parser->module->allows_divergent_derivatives |= same(severity->next->text, "derivative_uniformity");
    }
}

Node *wgsl_parse_attributes(Parser *parser) {
    Chain attributes = {0};
    while (same(parser->token->text, "@")) {
        Node *node = wgsl_start_node(parser, NODE_ATTRIBUTE);
        parser->token++;
        if (wgsl_accept(parser, "diagnostic")) {
            parse_diagnostic(parser);
            continue;
        }
        wgsl_parse_identifier(parser, node);
        if (wgsl_accept(parser, "(")) {
            node->kid[0] = wgsl_parse_list(parser, ")");
        }
        wgsl_chain(&attributes, wgsl_finish_node(parser, node));
    }
    return attributes.first;
}

Node *wgsl_parse_variable(Parser *parser) {
    const char *word = parser->token->text;
    NodeKind kind = same(word, "let")     ? NODE_LET
                    : same(word, "var")   ? NODE_VAR
                    : same(word, "const") ? NODE_CONST
                                          : NODE_OVERRIDE;
    if (kind == NODE_OVERRIDE && !same(word, "override")) {
        return NULL;
    }
    Node *node = wgsl_start_node(parser, kind);
    parser->token++;
    if (kind == NODE_VAR && wgsl_accept(parser, TEMPLATE_OPEN)) {
        node->kid[KID_LIST] = wgsl_parse_list(parser, TEMPLATE_CLOSE);
    }
    wgsl_parse_identifier(parser, node);
    if (wgsl_accept(parser, ":")) {
        node->kid[KID_TYPE] = wgsl_parse_name(parser);
    }
    if (kind == NODE_LET || kind == NODE_CONST || !node->kid[KID_TYPE] || same(parser->token->text, "=")) {
        wgsl_expect(parser, "=");
        node->kid[KID_VALUE] = wgsl_parse_expression(parser);
    }
    return wgsl_finish_node(parser, node);
}

// Parameters or fields, up to and including `closer`.
static Node *parse_typed_names(Parser *parser, NodeKind kind, const char *closer) {
    Chain items = {0};
    while (!parser->failed && !same(parser->token->text, closer)) {
        Node *node = wgsl_start_node(parser, kind);
        node->kid[KID_ATTRIBUTES] = wgsl_parse_attributes(parser);
        wgsl_parse_identifier(parser, node);
        wgsl_expect(parser, ":");
        node->kid[KID_TYPE] = wgsl_parse_name(parser);
        wgsl_chain(&items, wgsl_finish_node(parser, node));
        if (kind == NODE_FIELD && same(parser->token->text, ";")) {
            wgsl_syntax_error(parser, wgsl_token_span(parser, parser->token),
                              "a struct's fields are separated by commas, not semicolons");
            diag_mend(parser->module->diags, "write `,` after each field");
        }
        if (!wgsl_accept(parser, ",")) {
            break;
        }
    }
    wgsl_expect(parser, closer);
    return items.first;
}

static void parse_function(Parser *parser, Node *node) {
    node->kind = NODE_FUNCTION;
    wgsl_parse_identifier(parser, node);
    wgsl_expect(parser, "(");
    node->kid[KID_LIST] = parse_typed_names(parser, NODE_PARAMETER, ")");
    if (wgsl_accept(parser, "->")) {
        Node *result = wgsl_start_node(parser, NODE_RESULT);
        result->kid[KID_ATTRIBUTES] = wgsl_parse_attributes(parser);
        result->kid[KID_TYPE] = wgsl_parse_name(parser);
        node->kid[KID_TYPE] = wgsl_finish_node(parser, result);
    }
    node->kid[KID_VALUE] = wgsl_parse_block(parser);
}

static void parse_struct(Parser *parser, Node *node) {
    node->kind = NODE_STRUCT;
    wgsl_parse_identifier(parser, node);
    wgsl_expect(parser, "{");
    node->kid[KID_LIST] = parse_typed_names(parser, NODE_FIELD, "}");
    if (!node->kid[KID_LIST]) {
        wgsl_syntax_error(parser, node->name_at, "a struct needs at least one field");
    }
    wgsl_accept(parser, ";");
}

static Node *parse_global(Parser *parser) {
    Node *node = wgsl_start_node(parser, NODE_CONST_ASSERT);
    Node *attributes = wgsl_parse_attributes(parser);
    Node *variable = same(parser->token->text, "let") ? NULL : wgsl_parse_variable(parser);
    if (variable) {
        variable->at = node->at;
        node = variable;
    } else if (wgsl_accept(parser, "fn")) {
        parse_function(parser, node);
    } else if (wgsl_accept(parser, "struct")) {
        parse_struct(parser, node);
    } else if (wgsl_accept(parser, "alias")) {
        node->kind = NODE_ALIAS;
        wgsl_parse_identifier(parser, node);
        wgsl_expect(parser, "=");
        node->kid[KID_TYPE] = wgsl_parse_name(parser);
    } else if (wgsl_accept(parser, "const_assert")) {
        node->kid[0] = wgsl_parse_expression(parser);
    } else if (wgsl_expected(parser, "a declaration")) {
        diag_mend(parser->module->diags,
                  "outside functions, start with `fn`, `const`, `var`, `struct`, `alias` or `override`");
    }
    if (node->kind != NODE_FUNCTION && node->kind != NODE_STRUCT) {
        wgsl_expect(parser, ";");
    }
    node->kid[KID_ATTRIBUTES] = attributes;
    return wgsl_finish_node(parser, node);
}

// False if none starts here.
static bool parse_directive(Parser *parser) {
    Module *module = parser->module;
    if (wgsl_accept(parser, "#")) {
        if (!wgsl_accept(parser, "include") || parser->token->kind != TOKEN_STRING) {
            wgsl_expected(parser, "`#include \"file.wgsl\"`");
        } else {
            LIST_ADD(module->arena, module->includes, wgsl_parse_unary(parser));
        }
    } else if (wgsl_accept(parser, "diagnostic")) {
        parse_diagnostic(parser);
    } else if (wgsl_accept(parser, "enable") || wgsl_accept(parser, "requires")) {
        // The printer asks for whatever the shader turns out to use.
        do {
            wgsl_parse_identifier(parser, &(Node){.kind = NODE_NAME});
        } while (wgsl_accept(parser, ",") && !same(parser->token->text, ";"));
        wgsl_expect(parser, ";");
    } else {
        return wgsl_accept(parser, ";");
    }
    return true;
}

static void declare(Module *module, Node *node, Unit unit) {
    node->global = ARENA_NEW(module->arena, Global);
    node->global->unit = unit;
    LIST_ADD(module->arena, module->declared, node);
    if (!node->name) {
        return;
    }
    Node *earlier = node->name->global[unit];
    if (earlier && unit == UNIT_LIBRARY && node->kind == NODE_FUNCTION) {
        node->global->overload = earlier;
        node->global->is_overloaded = earlier->global->is_overloaded = true;
        node->name->global[unit] = node;
    } else if (earlier) {
        diag_error(module->diags, node->name_at, "`%s` is already declared", node->name->text);
        if (earlier->at.source) {
            diag_mend(module->diags, "rename or remove this one or that at %s:%u", earlier->at.source->path,
                      span_position(earlier->name_at).line);
        }
    } else {
        node->name->global[unit] = node;
    }
}

static void name_type(Node *node, void *context) {
    const Node *const *swap = context;
    if ((node->kind == NODE_NAME || node->kind == NODE_CALL) && node->name == swap[0]->name) {
        node->name = swap[1]->name;
        node->text = swap[1]->text;
    }
}

// In the library, `@each(T, f32, f64) fn ...` declares the function once for each scalar, in place of `T`.
static void declare_each(Module *module, Node *node, Unit unit) {
    const Node *each = unit == UNIT_LIBRARY ? wgsl_attribute(node, "each") : NULL;
    if (!each) {
        declare(module, node, unit);
        return;
    }
    EACH (scalar, each->kid[0]->next) {
        Node *copy = wgsl_clone(module->arena, node);
        wgsl_walk(copy, name_type, (const Node *[]){each->kid[0], scalar});
        declare(module, copy, unit);
    }
}

static bool start(Parser *parser) {
    size_t count = 0;
    parser->token = wgsl_tokenize(parser, &count);
    parser->end = parser->token ? parser->token + count - 1 : NULL;
    return parser->token;
}

bool wgsl_parse(Module *module, const Source *source, Unit unit, const Span *origin) {
    Parser parser = {.module = module, .source = source, .origin = origin};
    if (!start(&parser)) {
        return false;
    }
    while (parser.token->kind != TOKEN_END) {
        Node *node = parse_directive(&parser) ? NULL : parse_global(&parser);
        if (node && !parser.failed) {
            declare_each(module, node, unit);
        }
    }
    return !parser.failed;
}

static const Source *generated_source(Module *module, const char *text) {
    Source *source = ARENA_NEW(module->arena, Source);
    *source = (Source){"(generated)", text, (uint32_t)strlen(text)};
    return source;
}

Node *wgsl_parse_generated(Module *module, const char *text, Unit unit, Span origin) {
    size_t first = module->declared.count;
    if (!wgsl_parse(module, generated_source(module, text), unit, &origin)) {
        return NULL;
    }
    for (size_t i = first; i < module->declared.count; i++) {
        module->declared.items[i]->is_supplied = true;
    }
    return module->declared.items[module->declared.count - 1];
}

Node *wgsl_parse_type(Module *module, const char *text, Span origin) {
    Parser parser = {.module = module, .source = generated_source(module, text), .origin = &origin};
    if (!start(&parser)) {
        return NULL;
    }
    Node *type = wgsl_parse_name(&parser);
    if (parser.token->kind != TOKEN_END) {
        wgsl_expected(&parser, "the end of the type");
    }
    return parser.failed ? NULL : type;
}

Node *wgsl_parse_pattern(Module *module, const char *text, Pattern kind, Span origin) {
    Parser parser = {
        .module = module, .source = generated_source(module, text), .origin = &origin, .is_pattern = true};
    Chain parsed = {0};
    for (bool has_more = start(&parser); has_more; has_more = parser.token->kind != TOKEN_END) {
        wgsl_chain(&parsed, kind == PATTERN_EXPRESSION ? wgsl_parse_expression(&parser)
                                                       : wgsl_parse_statement(&parser));
    }
    return parsed.first;
}
