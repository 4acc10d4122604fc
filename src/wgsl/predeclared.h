// The words that WGSL itself gives a meaning.
#pragma once

#include "base/suggest.h"
#include "wgsl/tree.h"

// How a built-in function's result follows from its arguments.
typedef enum Rule {
    RULE_TYPE,      // not a function
    RULE_ENUMERANT, // nor this
    RULE_FLOATS,    // all of one float type, which is the result's
    RULE_NUMBERS,   // all of one type, which is the result's
    RULE_BLEND,     // as RULE_FLOATS, but the last may be a scalar
    RULE_LENGTH,    // as RULE_FLOATS, giving a scalar
    RULE_DOT,       // as RULE_NUMBERS, giving a scalar
    RULE_SELECT,
    RULE_INSERT,  // the type of the first two
    RULE_FIRST,   // the first argument's type
    RULE_ELEMENT, // the scalar of the first argument
    RULE_POINTEE, // what the first argument points at, without `atomic`
    RULE_EXCHANGE,
    RULE_SPLIT,
    RULE_TRANSPOSE,
    RULE_BITCAST,
    RULE_TEXEL,
    RULE_DIMENSIONS,
    RULE_FIXED, // `scalar` and `width`
    RULE_NOTHING,
    RULE_LOG,
} Rule;

enum {
    BUILTIN_RUNTIME = 1 << 0, // never a constant expression
    BUILTIN_WRITES = 1 << 1,  // to its first argument
    BUILTIN_BARRIER = 1 << 2,
    BUILTIN_DERIVATIVE = 1 << 3,
    BUILTIN_SUBGROUP = 1 << 4,
    BUILTIN_ATOMIC = 1 << 5,
};

struct Predeclared {
    const char *names;
    Rule rule;
    uint8_t fewest, most; // arguments
    unsigned flags;
    WgslKind scalar;
    uint8_t width;
};

bool wgsl_is_reserved(const char *word);
const Predeclared *wgsl_predeclared(const char *word);
void wgsl_offer_predeclared(Arena *arena, Suggest *suggest);
// The built-in function that a node calls, or NULL.
const Predeclared *wgsl_called_builtin(const Node *node);
// The declared function that a node calls, or NULL.
Node *wgsl_called_function(const Node *node);
