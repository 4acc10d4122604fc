// The syntax tree of a shader, which every pass reads and the repairs rewrite.
#pragma once

#include "base/map.h"
#include "wgsl/layout.h"

#include <string.h>

// Of the tree: blocks, parentheses, and the links of an operator or `else if` chain all count.
enum { WGSL_MAX_HEIGHT = 400, WGSL_MAX_NESTING = 120, NODE_KIDS = 4 };

// Whose declaration it is. Each unit has names of its own, so that none captures another's.
typedef enum Unit { UNIT_AUTHOR, UNIT_COMMON, UNIT_LIBRARY, UNIT_COUNT } Unit;

typedef struct Node Node;
typedef struct Predeclared Predeclared;

// One for each distinct word.
typedef struct Name {
    const char *text;
    bool is_reserved;
    const Predeclared *predeclared;
    Node *global[UNIT_COUNT];
    Node *local; // while names are being resolved
} Name;

// The comments list each kind's kids.
typedef enum NodeKind {
    NODE_LITERAL,
    NODE_STRING,
    NODE_NAME,   // template arguments
    NODE_CALL,   // name, arguments
    NODE_UNARY,  // operand
    NODE_BINARY, // left, right
    NODE_INDEX,  // base, index
    NODE_MEMBER, // base
    NODE_TEXT,   // generated code, in which $0 to $3 stand for the kids

    NODE_BLOCK,      // statements
    NODE_ASSIGN,     // target or none for `_`, value; `text` is the operator before the `=`
    NODE_EVALUATE,   // call
    NODE_IF,         // condition, block, else block
    NODE_SWITCH,     // selector, cases
    NODE_CASE,       // values, block
    NODE_FOR,        // start, condition, update, block; also `while`
    NODE_LOOP,       // statements, of which the last may be NODE_CONTINUING
    NODE_CONTINUING, // statements
    NODE_REPEAT,     // statements, written out `count` times
    NODE_BREAK,
    NODE_BREAK_IF, // condition
    NODE_CONTINUE,
    NODE_RETURN, // value
    NODE_DISCARD,
    NODE_CONST_ASSERT, // condition
    NODE_ATTRIBUTE,    // arguments

    // Declarations, with kids as named below.
    NODE_CONST,
    NODE_OVERRIDE,
    NODE_LET,
    NODE_VAR,
    NODE_PARAMETER,
    NODE_FIELD,
    NODE_RESULT, // a function's KID_TYPE
    NODE_ALIAS,
    NODE_STRUCT,
    NODE_FUNCTION,
} NodeKind;

// KID_LIST is a variable's address space and access, a function's parameters or a struct's fields.
enum { KID_TYPE, KID_VALUE, KID_LIST, KID_ATTRIBUTES };

// A scalar fills both numbers; anything else has items.
typedef struct Value {
    int64_t integer;
    double real;
    size_t count;
    const struct Value *items;
} Value;

typedef LIST(Node *) Nodes;

// What is known of a module-scope declaration.
typedef struct Global {
    Unit unit;
    Nodes uses, writes; // other globals
    bool is_queued, is_visited, is_ordered, is_reached;
    bool has_indirect_use; // by something that is reached, other than the compute entry point
    bool is_padded;        // a uniform that is declared with a padded twin of its type
    // The library's functions may share a name. The name leads to the last, and each to the one before it.
    Node *overload;
    bool is_overloaded;
    const struct WgslBinding *binding;
    const struct Uniformity *uniformity;
    double weight; // its nodes, with those of all that it calls
} Global;

struct Node {
    NodeKind kind;
    uint32_t count; // NODE_REPEAT's, or how often a variable is assigned to or pointed at
    Span at;
    Node *kid[NODE_KIDS]; // each the head of a list
    Node *next;
    const char *text; // a literal or operator, or a declaration's name in the output
    Name *name;
    Span name_at;
    Node *declaration; // that a name refers to, or the root of a pointer's `let`
    Node *copy;        // a local declaration's, while its function is being copied
    Global *global;
    const WgslType *type;
    const Value *value; // where it can be worked out, even through a `let`
    uint32_t slot;      // a local declaration's number within its function
    uint16_t height;
    bool is_parenthesized;
    bool is_constant; // a constant or override expression
    bool is_reference;
    bool has_effects; // skipping or repeating it could be noticed
    bool is_written;  // a pointer parameter or global variable, or a local one by a call
    bool is_supplied; // generated from the schema
};

// Builds a list from its first node on. Start one as (Chain){0}.
typedef struct Chain {
    Node *first, *last;
} Chain;

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define EACH(node, first) for (Node *node = (first); node; node = node->next)

static inline bool same(const char *a, const char *b) {
    return a[0] == b[0] && !strcmp(a, b);
}

static inline bool starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

// Whether `word` is one of the space-separated `words`.
bool wgsl_among(const char *word, const char *words);

Node *wgsl_node(Arena *arena, NodeKind kind, Span at, Node *first, Node *second);
Node *wgsl_text(Arena *arena, Span at, const char *text, Node *first, Node *second);
// A copy that is in no list and shares its kids.
Node *wgsl_copy(Arena *arena, const Node *node);
// A copy of a whole list and all below it.
Node *wgsl_clone(Arena *arena, const Node *list);
// Overwrites `node`, which keeps its place in its list.
void wgsl_replace(Node *node, const Node *with);
// Adds `list` and all that follows it.
void wgsl_chain(Chain *chain, Node *list);
size_t wgsl_count(const Node *list);
Node *wgsl_attribute(const Node *declaration, const char *name);
// The name in a declaration's @builtin, or "".
const char *wgsl_builtin_of(const Node *declaration);
// A variable's address space; "function" or "handle" if it names none.
const char *wgsl_space_of(const Node *variable);
// Whether a checked expression picks several components of a vector.
bool wgsl_is_swizzle(const Node *expression);
// The variable or pointer parameter that a reference or pointer leads into, or NULL.
Node *wgsl_root(const Node *expression);

// Calls `visit` on each node of the list and all below it, kids first.
void wgsl_walk(Node *list, void (*visit)(Node *node, void *context), void *context);
// Whether `test` holds for the node or any below it.
bool wgsl_any(const Node *node, bool (*test)(const Node *node, const void *context), const void *context);
