#include "wgsl/parse/parser.h"

static Node *parse_statements(Parser *parser) {
    Chain statements = {0};
    wgsl_parse_attributes(parser);
    wgsl_expect(parser, "{");
    while (parser->token->kind != TOKEN_END && !same(parser->token->text, "}") &&
           !same(parser->token->text, "fn")) {
        if (!wgsl_accept(parser, ";")) {
            wgsl_chain(&statements, wgsl_parse_statement(parser));
        }
    }
    wgsl_expect(parser, "}");
    return statements.first;
}

Node *wgsl_parse_block(Parser *parser) {
    Node *block = wgsl_start_node(parser, NODE_BLOCK);
    block->kid[0] = parse_statements(parser);
    return wgsl_finish_node(parser, block);
}

static void parse_assigned_value(Parser *parser, Node *node) {
    const Token *token = parser->token;
    node->name_at = wgsl_token_span(parser, token);
    if (wgsl_accept(parser, "++") || wgsl_accept(parser, "--")) {
        static const Value one = {.integer = 1, .real = 1};
        Node *step = node->kid[1] = wgsl_node(parser->module->arena, NODE_LITERAL, node->name_at, NULL, NULL);
        *step = (Node){.kind = NODE_LITERAL,
                       .at = step->at,
                       .text = token->text,
                       .type = wgsl_scalar(WGSL_ABSTRACT_INT),
                       .value = &one};
        node->text = token->text + 1;
    } else if (wgsl_among(token->text, "= += -= *= /= %= &= |= ^= <<= >>=")) {
        node->text = arena_copy(parser->module->arena, token->text, token->length - 1);
        parser->token++;
        node->kid[1] = wgsl_parse_expression(parser);
    } else if (wgsl_expected(parser, "`=` or a call") && token->kind == TOKEN_WORD) {
        diag_mend(parser->module->diags, "a declaration looks like `let %s = 1.0;` or `var %s: f32;`",
                  token->text, token->text);
    }
}

// A declaration, assignment or call, without its semicolon.
static Node *parse_simple(Parser *parser) {
    Node *node = wgsl_parse_variable(parser);
    if (node) {
        return node;
    }
    node = wgsl_start_node(parser, NODE_ASSIGN);
    if (wgsl_accept(parser, "_")) {
        node->text = "";
        wgsl_expect(parser, "=");
        node->kid[1] = wgsl_parse_expression(parser);
    } else {
        node->kid[0] = wgsl_parse_unary(parser);
        if (node->kid[0]->kind == NODE_CALL || (parser->is_pattern && same(parser->token->text, ";"))) {
            node->kind = NODE_EVALUATE;
        } else {
            parse_assigned_value(parser, node);
        }
    }
    return wgsl_finish_node(parser, node);
}

// A chain of `else if` is read in a loop, so that only the tree's height limits its length.
static void parse_if(Parser *parser, Node *first) {
    Nodes links = {0};
    for (Node *node = first; node && links.count <= WGSL_MAX_HEIGHT;) {
        node->kind = NODE_IF;
        node->kid[0] = wgsl_parse_expression(parser);
        node->kid[1] = wgsl_parse_block(parser);
        LIST_ADD(parser->module->arena, links, node);
        Node *following = NULL;
        if (wgsl_accept(parser, "else")) {
            Span at = wgsl_token_span(parser, parser->token);
            if (wgsl_accept(parser, "if")) {
                following = wgsl_node(parser->module->arena, NODE_IF, at, NULL, NULL);
                node->kid[2] = wgsl_node(parser->module->arena, NODE_BLOCK, at, following, NULL);
                LIST_ADD(parser->module->arena, links, node->kid[2]);
            } else {
                node->kid[2] = wgsl_parse_block(parser);
            }
        }
        node = following;
    }
    while (links.count) {
        wgsl_finish_node(parser, links.items[--links.count]);
    }
}

static Node *parse_case(Parser *parser) {
    Node *node = wgsl_start_node(parser, NODE_CASE);
    Chain values = {0};
    if (!same(parser->token->text, "default") && !wgsl_accept(parser, "case")) {
        wgsl_expected(parser, "`case` or `default`");
    }
    do {
        bool is_default = wgsl_accept(parser, "default");
        wgsl_chain(&values, is_default ? wgsl_node(parser->module->arena, NODE_DEFAULT, node->at, NULL, NULL)
                                       : wgsl_parse_expression(parser));
    } while (wgsl_accept(parser, ",") && !wgsl_among(parser->token->text, ": {"));
    wgsl_accept(parser, ":");
    node->kid[0] = values.first;
    node->kid[1] = wgsl_parse_block(parser);
    return wgsl_finish_node(parser, node);
}

static void parse_switch(Parser *parser, Node *node) {
    Chain cases = {0};
    node->kind = NODE_SWITCH;
    node->kid[0] = wgsl_parse_expression(parser);
    wgsl_parse_attributes(parser);
    wgsl_expect(parser, "{");
    while (!parser->failed && !wgsl_accept(parser, "}")) {
        wgsl_chain(&cases, parse_case(parser));
    }
    node->kid[1] = cases.first;
}

static void parse_for(Parser *parser, Node *node) {
    node->kind = NODE_FOR;
    wgsl_expect(parser, "(");
    node->kid[0] = same(parser->token->text, ";") ? NULL : parse_simple(parser);
    wgsl_expect(parser, ";");
    node->kid[1] = same(parser->token->text, ";") ? NULL : wgsl_parse_expression(parser);
    wgsl_expect(parser, ";");
    node->kid[2] = same(parser->token->text, ")") ? NULL : parse_simple(parser);
    wgsl_expect(parser, ")");
    node->kid[3] = wgsl_parse_block(parser);
}

// The statements that end in a brace. False if none starts here.
static bool parse_compound(Parser *parser, Node *node) {
    if (wgsl_accept(parser, "if")) {
        parse_if(parser, node);
    } else if (wgsl_accept(parser, "for")) {
        parse_for(parser, node);
    } else if (wgsl_accept(parser, "switch")) {
        parse_switch(parser, node);
    } else if (wgsl_accept(parser, "while")) {
        node->kind = NODE_FOR;
        node->kid[1] = wgsl_parse_expression(parser);
        node->kid[3] = wgsl_parse_block(parser);
    } else {
        node->kind = wgsl_accept(parser, "loop")         ? NODE_LOOP
                     : wgsl_accept(parser, "continuing") ? NODE_CONTINUING
                                                         : NODE_BLOCK;
        if (node->kind == NODE_BLOCK && !same(parser->token->text, "{")) {
            return false;
        }
        node->kid[0] = parse_statements(parser);
    }
    return true;
}

// The statements that are a keyword and perhaps a value. False if none starts here.
static bool parse_keyword(Parser *parser, Node *node) {
    if (wgsl_accept(parser, "break")) {
        node->kind = wgsl_accept(parser, "if") ? NODE_BREAK_IF : NODE_BREAK;
    } else if (wgsl_accept(parser, "continue")) {
        node->kind = NODE_CONTINUE;
    } else if (wgsl_accept(parser, "discard")) {
        node->kind = NODE_DISCARD;
    } else if (wgsl_accept(parser, "return")) {
        node->kind = NODE_RETURN;
    } else if (wgsl_accept(parser, "const_assert")) {
        node->kind = NODE_CONST_ASSERT;
    } else {
        return false;
    }
    if (node->kind == NODE_BREAK_IF || node->kind == NODE_CONST_ASSERT ||
        (node->kind == NODE_RETURN && !wgsl_among(parser->token->text, "; }"))) {
        node->kid[0] = wgsl_parse_expression(parser);
    }
    return true;
}

Node *wgsl_parse_statement(Parser *parser) {
    wgsl_descend(parser);
    wgsl_parse_attributes(parser);
    Node *node = wgsl_start_node(parser, NODE_BLOCK);
    if (!parse_compound(parser, node)) {
        node = parse_keyword(parser, node) ? node : parse_simple(parser);
        wgsl_expect(parser, ";");
    }
    parser->nesting--;
    return wgsl_finish_node(parser, node);
}
