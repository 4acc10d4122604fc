// The words that WGSL itself gives a meaning.
#pragma once

#include "base/suggest.h"
#include "wgsl/tree/tree.h"

// How the calls of a built-in function are checked.
typedef enum Rule {
    RULE_TYPE,      // not a function
    RULE_ENUMERANT, // nor this
    RULE_SIGNATURE,
    RULE_POINTER, // its first argument is one
    RULE_TEXTURE,
    RULE_BITCAST,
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

// A signature is its parameters, `>` and its result, with `|` before another signature. All the capitals of
// one call share a scalar type, which must be among `scalars`, and a width:
//
//     T  that scalar, or a vector of it    V  a vector of it    S  the scalar      C  a vector of three
//     M  a matrix of it                    B  bools, as wide    I  i32, as wide    P  a pointer to the scalar
//     b, i, u, f  bool, i32, u32, f32, with a digit for a vector    n  either integer
//
// Only results are `W`, the matrix transposed; `E` and `F`, what `frexp` and `modf` give; and `X`, what an
// exchange gives.
struct Predeclared {
    const char *names;
    Rule rule;
    const char *signatures;
    uint32_t scalars; // a bit for each WgslKind
    unsigned flags;
};

bool wgsl_is_reserved(const char *word);
const Predeclared *wgsl_predeclared(const char *word);
void wgsl_offer_predeclared(Arena *arena, Suggest *suggest);

// Whether the node calls a built-in function that has any of these flags.
static inline bool wgsl_calls_any(const Node *node, unsigned flags) {
    return node->kind == NODE_CALL && node->builtin && node->builtin->flags & flags;
}
