// Operators, calls and members.
#include "lang/parse/syntax.h"

#include <string.h>

enum {
    RANK_COALESCE = 1,
    RANK_OR,
    RANK_AND,
    RANK_BIT_OR,
    RANK_BIT_XOR,
    RANK_BIT_AND,
    RANK_EQUALITY,
    RANK_ORDER,
    RANK_SHIFT,
    RANK_SUM,
    RANK_PRODUCT,
    RANK_POWER
};

typedef struct Operator {
    uint8_t op, rank;
    bool assigns;
    uint8_t tokens;
} Operator;

// Rank 0 if the next token is no binary or compound operator.
static Operator peek_operator(const Parser *parser) {
    static const struct {
        char text[4];
        uint8_t op, rank;
    } operators[] = {
        {"===", OP_SAME, RANK_EQUALITY},
        {"!==", OP_NOT_SAME, RANK_EQUALITY},
        {"==", OP_EQUAL, RANK_EQUALITY},
        {"!=", OP_NOT_EQUAL, RANK_EQUALITY},
        {"<=", OP_LESS_EQUAL, RANK_ORDER},
        {">=", OP_GREATER_EQUAL, RANK_ORDER},
        {">>>", OP_SHIFT_UNSIGNED, RANK_SHIFT},
        {">>", OP_SHIFT_RIGHT, RANK_SHIFT},
        {"<<", OP_SHIFT_LEFT, RANK_SHIFT},
        {"<", OP_LESS, RANK_ORDER},
        {">", OP_GREATER, RANK_ORDER},
        {"??", OP_COALESCE, RANK_COALESCE},
        {"||", OP_OR, RANK_OR},
        {"&&", OP_AND, RANK_AND},
        {"|", OP_BIT_OR, RANK_BIT_OR},
        {"^", OP_BIT_XOR, RANK_BIT_XOR},
        {"&", OP_BIT_AND, RANK_BIT_AND},
        {"+", OP_ADD, RANK_SUM},
        {"-", OP_SUBTRACT, RANK_SUM},
        {"**", OP_POWER, RANK_POWER},
        {"*", OP_MULTIPLY, RANK_PRODUCT},
        {"/", OP_DIVIDE, RANK_PRODUCT},
        {"%", OP_REMAINDER, RANK_PRODUCT},
    };
    const Token *token = ts_peek(parser, 0);
    if (ts_is(token, "in") && !parser->in_is_end && !ts_is(ts_peek(parser, 1), ":")) {
        return (Operator){OP_IN, RANK_ORDER, false, 1};
    }
    const char *text = parser->text + token->at.offset;
    for (size_t i = 0; token->kind == TOKEN_MARK && i < COUNT_OF(operators); i++) {
        size_t length = operators[i].text[0] == *text ? strlen(operators[i].text) : 0;
        if (length && !strncmp(text, operators[i].text, length) && !ts_is(token, "++") &&
            !ts_is(token, "--")) {
            bool assigns = text[length] == '=' && operators[i].op < OP_LESS;
            return (Operator){operators[i].op, operators[i].rank, assigns,
                              (uint8_t)(*text == '>' ? length + assigns : 1)};
        }
    }
    return (Operator){0};
}

static Node *operation(Parser *parser, NodeKind kind, Op op, Extent start, Node *a, Node *b) {
    Node *node = ts_node(parser, kind, start, a, b);
    node->op = (uint8_t)op;
    return node;
}

// NULL if no member or call follows.
static Node *chain_link(Parser *parser, Extent start, Node *owner, bool is_optional) {
    const Token *token = ts_peek(parser, 0);
    Node *key;
    if (ts_is(token, "(") || ts_skip_call_generics(parser)) {
        Node *arguments = ts_arguments(parser);
        return ts_node(parser, NODE_CALL, start, owner, arguments);
    }
    if (ts_accept(parser, "[")) {
        key = ts_expression(parser);
        if (key->kind == NODE_BINARY && key->op == OP_POP && !key->in_parentheses) {
            ts_fail(parser, token->at, "add the comma before this `[`, or index twice: `a[i][j]`",
                    "an index holds a comma");
        }
        ts_close(parser, token);
    } else if (is_optional || ts_accept(parser, ".")) {
        token = ts_peek(parser, 0);
        key = token->kind == TOKEN_NAME ? ts_literal(parser, ts_advance(parser)->at, token->value)
                                        : ts_fail_expecting(parser, "a property's name");
    } else {
        return NULL;
    }
    return ts_node(parser, NODE_MEMBER, start, owner, key);
}

static Node *postfix(Parser *parser) {
    Extent start = ts_peek(parser, 0)->at;
    Node *node = ts_primary(parser);
    bool has_optional = false;
    for (;;) {
        if (!ts_peek(parser, 0)->starts_line && ts_accept(parser, "!")) {
            continue;
        }
        bool is_optional = ts_accept(parser, "?.");
        Node *link = chain_link(parser, start, node, is_optional);
        if (!link) {
            break;
        }
        has_optional |= link->flag = is_optional;
        node = link;
    }
    const Token *token = ts_peek(parser, 0);
    if (parser->text[token->at.offset] == '`' && (node->kind == NODE_NAME || node->kind == NODE_MEMBER)) {
        return ts_fail(parser, start, "remove the tag before the backtick",
                       "tagged templates are not part of the schema language");
    }
    node = has_optional ? ts_node(parser, NODE_CHAIN, start, node, NULL) : node;
    if (!token->starts_line && (ts_accept(parser, "++") || ts_accept(parser, "--"))) {
        return operation(parser, NODE_INCREMENT, *token->text == '+' ? OP_ADD : OP_SUBTRACT, start, node,
                         NULL);
    }
    return node;
}

static Node *unary(Parser *parser) {
    static const struct {
        char text[7];
        uint8_t op;
    } prefixes[] = {{"-", OP_NEGATE},      {"+", OP_TO_NUMBER},   {"!", OP_NOT},
                    {"~", OP_INVERT},      {"typeof", OP_TYPEOF}, {"void", OP_POP},
                    {"delete", OP_DELETE}, {"++", OP_ADD},        {"--", OP_SUBTRACT}};
    ts_skip_generics(parser); // the cast `<T>x`
    const Token *token = ts_peek(parser, 0);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (!ts_accept(parser, prefixes[i].text) || !ts_descend(parser)) {
            continue;
        }
        Node *operand = unary(parser);
        parser->nesting--;
        Op op = (Op)prefixes[i].op;
        if (op >= OP_ADD) {
            Node *node = operation(parser, NODE_INCREMENT, op, token->at, operand, NULL);
            node->flag = true;
            return node;
        }
        if (ts_at(parser, "**")) {
            return ts_fail(parser, token->at, "write `-(x ** y)` or `(-x) ** y`",
                           "an operator before `x ** y` needs parentheses");
        }
        if (op == OP_NEGATE && operand->kind == NODE_LITERAL && operand->value.kind == LANG_NUMBER) {
            Node *node = ts_node(parser, NODE_LITERAL, token->at, NULL, NULL);
            node->value = lang_number(-operand->value.number);
            return node;
        }
        return operation(parser, NODE_UNARY, op, token->at, operand, NULL);
    }
    return postfix(parser);
}

static bool is_bare_and_or(const Node *node) {
    return node->kind == NODE_BINARY && (node->op == OP_AND || node->op == OP_OR) && !node->in_parentheses;
}

static Node *binary(Parser *parser, int least_rank) {
    Extent start = ts_peek(parser, 0)->at;
    Node *left = unary(parser);
    for (;;) {
        const Token *token = ts_peek(parser, 0);
        if (least_rank <= RANK_ORDER && !token->starts_line &&
            (ts_accept(parser, "as") || ts_accept(parser, "satisfies"))) {
            ts_skip_type(parser);
            continue;
        }
        Operator found = peek_operator(parser);
        if (found.rank < least_rank || found.assigns || !ts_descend(parser)) {
            (void)(ts_is(token, "instanceof") && ts_refuse_word(parser));
            return left;
        }
        parser->position += found.tokens;
        Node *right = binary(parser, found.rank + (found.rank != RANK_POWER));
        parser->nesting--;
        if (found.op == OP_COALESCE && (is_bare_and_or(left) || is_bare_and_or(right))) {
            return ts_fail(parser, token->at, NULL, "`??` beside `||` or `&&` needs parentheses");
        }
        left = operation(parser, NODE_BINARY, (Op)found.op, start, left, right);
    }
}

static Node *yield(Parser *parser) {
    Extent start = ts_advance(parser)->at;
    if (ts_accept(parser, "*")) {
        return ts_assignment(parser);
    }
    const Token *next = ts_peek(parser, 0);
    bool is_bare = next->starts_line || next->kind == TOKEN_END || next->kind >= TOKEN_TEMPLATE_MIDDLE ||
                   ts_is_any(next, " ; , ) ] } : ");
    Node *operand = is_bare ? NULL : ts_assignment(parser);
    return ts_node(parser, NODE_YIELD, start, operand, NULL);
}

static Node *assignment(Parser *parser) {
    Extent start = ts_peek(parser, 0)->at;
    if (ts_at(parser, "yield")) {
        return yield(parser);
    }
    if (ts_at_arrow(parser)) {
        return ts_function(parser, NODE_ARROW, start, NULL);
    }
    Node *left = binary(parser, RANK_COALESCE);
    if (ts_accept(parser, "?")) {
        Node *chosen = ts_assignment(parser);
        ts_expect(parser, ":");
        Node *otherwise = ts_assignment(parser),
             *node = ts_node(parser, NODE_CONDITIONAL, start, left, chosen);
        node->c = otherwise;
        return node;
    }
    Operator found = ts_at(parser, "=") ? (Operator){OP_SET, 0, true, 1} : peek_operator(parser);
    if (!found.assigns) {
        return left;
    }
    parser->position += found.tokens;
    Node *value = ts_assignment(parser);
    return operation(parser, NODE_ASSIGN, (Op)found.op, start, left, value);
}

Node *ts_assignment(Parser *parser) {
    if (!ts_descend(parser)) {
        return ts_fail_expecting(parser, "a value");
    }
    Node *node = assignment(parser);
    parser->nesting--;
    return node;
}

Node *ts_expression(Parser *parser) {
    Extent start = ts_peek(parser, 0)->at;
    Node *node = ts_assignment(parser);
    while (ts_accept(parser, ",")) {
        Node *next = ts_assignment(parser);
        node = operation(parser, NODE_BINARY, OP_POP, start, node, next);
    }
    return node;
}
