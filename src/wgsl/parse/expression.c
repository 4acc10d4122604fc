#include "wgsl/parse/parser.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum {
    LEVEL_OR = 1,
    LEVEL_AND,
    LEVEL_BIT_OR,
    LEVEL_XOR,
    LEVEL_BIT_AND,
    LEVEL_EQUAL,
    LEVEL_ORDER,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT
};

// C's precedence, which wgpu-native follows where WGSL demands parentheses. 0 if it is no binary operator.
static int level_of(const char *text) {
    static const struct {
        char text[3];
        int level;
    } levels[] = {{"*", LEVEL_PRODUCT}, {"/", LEVEL_PRODUCT}, {"%", LEVEL_PRODUCT}, {"+", LEVEL_SUM},
                  {"-", LEVEL_SUM},     {"--", LEVEL_SUM},    {"<<", LEVEL_SHIFT},  {">>", LEVEL_SHIFT},
                  {"<", LEVEL_ORDER},   {">", LEVEL_ORDER},   {"<=", LEVEL_ORDER},  {">=", LEVEL_ORDER},
                  {"==", LEVEL_EQUAL},  {"!=", LEVEL_EQUAL},  {"&", LEVEL_BIT_AND}, {"^", LEVEL_XOR},
                  {"|", LEVEL_BIT_OR},  {"&&", LEVEL_AND},    {"||", LEVEL_OR}};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        if (same(levels[i].text, text)) {
            return levels[i].level;
        }
    }
    return 0;
}

static bool may_mix(int outer, int inner) {
    switch (outer) {
    case LEVEL_OR:
    case LEVEL_AND:
        return inner == outer || inner >= LEVEL_EQUAL;
    case LEVEL_EQUAL:
    case LEVEL_ORDER:
        return inner >= LEVEL_SHIFT;
    default:
        return outer >= LEVEL_SUM || (inner == outer && outer != LEVEL_SHIFT);
    }
}

static void check_mixing(Parser *parser, const Node *outer, const Node *inner) {
    if (parser->failed || inner->kind != NODE_BINARY || inner->is_parenthesized ||
        may_mix(level_of(outer->text), level_of(inner->text))) {
        return;
    }
    Module *module = parser->module;
    wgsl_unportable(
        module, inner->at,
        arena_format(module->arena, "`%s` and `%s` are mixed without parentheses", outer->text, inner->text));
    diag_mend(module->diags, "put parentheses round the `%s` and its operands", inner->text);
}

static WgslKind kind_of_suffix(const char *suffix, bool is_float) {
    static const struct {
        char suffix[3];
        WgslKind kind;
    } kinds[] = {{"f", WGSL_F32}, {"h", WGSL_F16}, {"lf", WGSL_F64}, {"u", WGSL_U32}, {"i", WGSL_I32}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (same(suffix, kinds[i].suffix)) {
            return kinds[i].kind;
        }
    }
    return is_float ? WGSL_ABSTRACT_FLOAT : WGSL_ABSTRACT_INT;
}

// Sets the type and value. False for a number that is malformed, or that its type cannot hold.
static bool read_number(Arena *arena, Node *node) {
    const char *text = node->text;
    bool is_hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    bool is_float = strpbrk(text, is_hex ? ".pP" : ".eEfh");
    Value *value = ARENA_NEW(arena, Value);
    char *suffix = NULL;
    errno = 0;
    if (is_float) {
        value->real = strtod(text, &suffix);
    } else {
        value->integer = strtoll(text, &suffix, is_hex ? 16 : 10);
        value->real = (double)value->integer;
    }
    node->type = wgsl_scalar(kind_of_suffix(suffix, is_float));
    node->value = value;
    bool has_leading_zero = text[0] == '0' && !is_hex && suffix != text + 1;
    if ((*suffix && !wgsl_among(suffix, is_float ? "f h lf" : "i u")) || !isfinite(value->real) ||
        (!is_float && (errno || has_leading_zero)) || wgsl_fit(node->type, value->real) == WGSL_TOO_LARGE) {
        return false;
    }
    value->real = is_float ? wgsl_rounded(node->type, value->real) : value->real;
    return true;
}

static Node *parse_literal(Parser *parser) {
    Arena *arena = parser->module->arena;
    const Token *token = parser->token;
    Node *node = wgsl_start_node(parser, NODE_LITERAL);
    parser->token++;
    node->text = token->text;
    if (token->kind == TOKEN_STRING) {
        node->kind = NODE_STRING;
        node->text = arena_copy(arena, token->text + 1, token->length - 2);
    } else if (token->kind == TOKEN_WORD) {
        static const Value truth[] = {{0}, {.integer = 1, .real = 1}};
        node->type = wgsl_scalar(WGSL_BOOL);
        node->value = &truth[same(token->text, "true")];
    } else if (!read_number(arena, node)) {
        wgsl_syntax_error(parser, node->at,
                          arena_format(arena, "`%s` is malformed, or too large for its type", token->text));
        diag_mend(parser->module->diags, "numbers look like `7`, `7u`, `0x7fu`, `0.5` or `1e-3`");
    }
    return node;
}

Node *wgsl_parse_list(Parser *parser, const char *closer) {
    Chain items = {0};
    while (!parser->failed && !same(parser->token->text, closer)) {
        wgsl_chain(&items, wgsl_parse_expression(parser));
        if (!wgsl_accept(parser, ",")) {
            break;
        }
    }
    wgsl_expect(parser, closer);
    return items.first;
}

Node *wgsl_parse_name(Parser *parser) {
    Node *node = wgsl_start_node(parser, NODE_NAME);
    wgsl_parse_identifier(parser, node);
    if (wgsl_accept(parser, TEMPLATE_OPEN)) {
        node->kid[1] = wgsl_parse_list(parser, TEMPLATE_CLOSE);
    }
    return wgsl_finish_node(parser, node);
}

static Node *parse_primary(Parser *parser) {
    const Token *token = parser->token;
    if (token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING || same(token->text, "true") ||
        same(token->text, "false")) {
        return parse_literal(parser);
    }
    if (wgsl_accept(parser, "(")) {
        Node *inner = wgsl_parse_expression(parser);
        inner->is_parenthesized = true;
        wgsl_expect(parser, ")");
        return inner;
    }
    if (token->kind != TOKEN_WORD || same(token->text, "if")) {
        if (wgsl_expected(parser, "a value") && token->name) {
            diag_mend(parser->module->diags,
                      "`if` gives no value: write `select(if_false, if_true, condition)`");
        }
    }
    Node *name = wgsl_parse_name(parser);
    if (!wgsl_accept(parser, "(")) {
        return name;
    }
    name->kind = NODE_CALL;
    name->kid[0] = wgsl_parse_list(parser, ")");
    return wgsl_finish_node(parser, name);
}

static Node *parse_postfix(Parser *parser) {
    Span start = wgsl_token_span(parser, parser->token);
    Node *node = parse_primary(parser);
    for (;;) {
        if (wgsl_accept(parser, "[")) {
            node = wgsl_node(parser->module->arena, NODE_INDEX, start, node, wgsl_parse_expression(parser));
            wgsl_expect(parser, "]");
        } else if (wgsl_accept(parser, ".")) {
            node = wgsl_node(parser->module->arena, NODE_MEMBER, start, node, NULL);
            wgsl_parse_identifier(parser, node);
        } else {
            return node;
        }
        wgsl_finish_node(parser, node);
    }
}

// Takes the next token, which is the operator or holds it.
static Node *parse_prefixed(Parser *parser, const char *symbol) {
    Node *node = wgsl_start_node(parser, NODE_UNARY);
    node->text = symbol;
    parser->token++;
    node->kid[0] = wgsl_parse_unary(parser);
    return wgsl_finish_node(parser, node);
}

Node *wgsl_parse_unary(Parser *parser) {
    wgsl_descend(parser);
    const Token *token = parser->token;
    bool is_prefix = token->kind == TOKEN_SYMBOL && !token->text[1] && strchr("-!~*&", token->text[0]);
    Node *node = NULL;
    if (same(token->text, "--") && token[1].kind == TOKEN_NUMBER) {
        node = parse_prefixed(parser, "-")->kid[0]; // the signs cancel
    } else {
        node = is_prefix ? parse_prefixed(parser, token->text) : parse_postfix(parser);
    }
    parser->nesting--;
    return node;
}

static Node *parse_operations(Parser *parser, Node *left, Span start, int lowest) {
    for (int level;
         parser->token->kind == TOKEN_SYMBOL && (level = level_of(parser->token->text)) >= lowest;) {
        Node *node = wgsl_node(parser->module->arena, NODE_BINARY, start, left, NULL);
        node->name_at = wgsl_token_span(parser, parser->token);
        bool is_double_minus = same(parser->token->text, "--"); // a--b is a - -b
        node->text = is_double_minus ? "-" : parser->token->text;
        parser->token += !is_double_minus;
        Span right_start = wgsl_token_span(parser, parser->token);
        Node *right = is_double_minus ? parse_prefixed(parser, "-") : wgsl_parse_unary(parser);
        node->kid[1] = parse_operations(parser, right, right_start, level + 1);
        check_mixing(parser, node, node->kid[0]);
        check_mixing(parser, node, node->kid[1]);
        left = wgsl_finish_node(parser, node);
    }
    return left;
}

Node *wgsl_parse_expression(Parser *parser) {
    Span start = wgsl_token_span(parser, parser->token);
    return parse_operations(parser, wgsl_parse_unary(parser), start, LEVEL_OR);
}
