// Works out the value of an expression whose operands' values are known, by WGSL's rules for constants.
#pragma once

#include "wgsl/tree/predeclared.h"

typedef enum Fault {
    FAULT_NONE,
    FAULT_RANGE, // `number` does not fit in `scalar`
    FAULT_OVERFLOW,
    FAULT_DIVISION,
    FAULT_SHIFT,
    FAULT_UNDEFINED, // a function has no finite value for these arguments
} Fault;

// Start one as (Evaluation){.arena = arena}.
typedef struct Evaluation {
    Arena *arena;
    bool reads_integers; // the schema's numbers count as integers, and otherwise as floats
    Fault fault;
    bool has_underflowed; // `number` is not 0, but is too small for `scalar`
    double number;
    const WgslType *scalar;
    size_t work; // scalars made
} Evaluation;

// All three give NULL after a fault, and with no fault for what only the device can work out.
const Value *wgsl_evaluate(Evaluation *evaluation, const Node *expression);
const Value *wgsl_evaluate_operator(Evaluation *evaluation, const char *symbol, const WgslType *type,
                                    const Node *left, const Node *right);
const Value *wgsl_convert(Evaluation *evaluation, const Value *value, const WgslType *from,
                          const WgslType *to);

// A value with room for the parts of the type, or for a scalar one that is its own only item.
Value *wgsl_new_value(Evaluation *evaluation, const WgslType *type, Value **items);

// ---- For the files of this folder

// The scalar that the type is made of, with the schema's numbers taken as they are being read.
const WgslType *wgsl_read_as(const Evaluation *evaluation, const WgslType *type);
// Concrete integers wrap round.
bool wgsl_set_integer(Value *out, int64_t integer, const WgslType *scalar);
bool wgsl_set_real(Evaluation *evaluation, Value *out, double real, const WgslType *scalar);
bool wgsl_integer_operator(Evaluation *evaluation, Value *out, char symbol, const WgslType *scalar, int64_t a,
                           int64_t b);
const Value *wgsl_evaluate_builtin(Evaluation *evaluation, const Node *call);
const Value *wgsl_evaluate_matrix_constructor(Evaluation *evaluation, const Node *call);
const Value *wgsl_evaluate_matrix_operator(Evaluation *evaluation, char symbol, const WgslType *type,
                                           const Node *left, const Node *right);
