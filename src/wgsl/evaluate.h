// What the evaluation of operators shares with that of built-in functions and matrices.
#pragma once

#include "wgsl/module.h"

// Both are false if the scalar type cannot hold the number.
bool wgsl_set_integer(Value *out, int64_t integer, const WgslType *scalar);
bool wgsl_set_real(Value *out, double real, const WgslType *scalar);
// A value of `count` items, or for 0 a scalar that is its own one item.
Value *wgsl_composite(Arena *arena, size_t count, Value **items);

// Each takes operands whose values are known.
const Value *wgsl_evaluate_builtin(Arena *arena, const Node *call);
const Value *wgsl_evaluate_matrix_constructor(Arena *arena, const Node *call);
const Value *wgsl_evaluate_matrix_operator(Arena *arena, char symbol, const WgslType *type, const Node *left,
                                           const Node *right);
