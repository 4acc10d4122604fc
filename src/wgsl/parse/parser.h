// Tokens, and the state that the parts of the parser share.
#pragma once

#include "wgsl/parse/parse.h"

typedef enum TokenKind { TOKEN_END, TOKEN_WORD, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SYMBOL } TokenKind;

// The texts of the `<` and `>` round template arguments.
#define TEMPLATE_OPEN "<<<"
#define TEMPLATE_CLOSE ">>>"

typedef struct Token {
    TokenKind kind;
    uint32_t offset, length;
    const char *text; // a string's has its quotes
    Name *name;
} Token;

typedef struct Parser {
    Module *module;
    const Source *source;
    const Span *origin;
    const Token *token, *end;
    bool is_pattern; // `$0` to `$9` are names, and can stand as statements
    unsigned nesting;
    bool failed; // from then on, `token` stays at the end
} Parser;

// The last is TOKEN_END. NULL after reporting an error.
const Token *wgsl_tokenize(const Parser *parser, size_t *count);

Span wgsl_token_span(const Parser *parser, const Token *token);
// Reports the first error only. Returns whether this was it.
bool wgsl_syntax_error(Parser *parser, Span at, const char *message);
bool wgsl_expected(Parser *parser, const char *what);
bool wgsl_accept(Parser *parser, const char *text);
void wgsl_expect(Parser *parser, const char *text);
// Counts one more level of nesting; the caller takes it off again.
void wgsl_descend(Parser *parser);
Node *wgsl_start_node(Parser *parser, NodeKind kind);
// Stretches the node to the latest token, and holds the tree to its greatest height.
Node *wgsl_finish_node(Parser *parser, Node *node);
void wgsl_parse_identifier(Parser *parser, Node *into);

Node *wgsl_parse_name(Parser *parser);
Node *wgsl_parse_unary(Parser *parser);
Node *wgsl_parse_expression(Parser *parser);
// Expressions with commas between them, up to and including `closer`.
Node *wgsl_parse_list(Parser *parser, const char *closer);
Node *wgsl_parse_attributes(Parser *parser);
// `const`, `override`, `let` or `var`, without the semicolon; NULL if none starts here.
Node *wgsl_parse_variable(Parser *parser);
// One statement, with its semicolon.
Node *wgsl_parse_statement(Parser *parser);
Node *wgsl_parse_block(Parser *parser);
