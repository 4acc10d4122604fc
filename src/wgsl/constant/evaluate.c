// Conversions, operators and constructors.
#include "wgsl/constant/evaluate.h"

#include <math.h>

static bool fail(Evaluation *evaluation, Fault fault) {
    evaluation->fault = fault;
    return false;
}

static bool out_of_range(Evaluation *evaluation, double number, const WgslType *scalar) {
    evaluation->number = number;
    evaluation->scalar = scalar;
    return fail(evaluation, FAULT_RANGE);
}

const WgslType *wgsl_read_as(const Evaluation *evaluation, const WgslType *type) {
    const WgslType *scalar = wgsl_scalar_of(type);
    if (scalar->kind != WGSL_NUMBER) {
        return scalar;
    }
    return wgsl_scalar(evaluation->reads_integers ? WGSL_ABSTRACT_INT : WGSL_ABSTRACT_FLOAT);
}

bool wgsl_set_integer(Value *out, int64_t integer, const WgslType *scalar) {
    if (scalar->kind == WGSL_BOOL) {
        integer = integer != 0;
    } else if (scalar->kind == WGSL_U32) {
        integer = (uint32_t)integer;
    } else if (scalar->kind == WGSL_I32) {
        integer = (int32_t)integer;
    }
    *out = (Value){.integer = integer, .real = (double)integer};
    return true;
}

bool wgsl_set_real(Evaluation *evaluation, Value *out, double real, const WgslType *scalar) {
    if (!isfinite(real)) {
        return fail(evaluation, FAULT_UNDEFINED);
    }
    WgslFit fit = wgsl_fit(scalar, real);
    if (fit == WGSL_TOO_LARGE) {
        return out_of_range(evaluation, real, scalar);
    }
    if (fit == WGSL_TOO_SMALL) {
        evaluation->has_underflowed = true;
        evaluation->number = real;
        evaluation->scalar = scalar;
    }
    *out = (Value){.real = wgsl_rounded(scalar, real)};
    return true;
}

Value *wgsl_new_value(Evaluation *evaluation, const WgslType *type, Value **items) {
    Value *value = ARENA_ARRAY(evaluation->arena, Value, (size_t)type->count + 1);
    evaluation->work += (size_t)type->count;
    value->items = type->count ? value + 1 : NULL;
    *items = type->count ? value + 1 : value;
    return value;
}

static bool convert_scalar(Evaluation *evaluation, Value *out, Value value, const WgslType *from,
                           const WgslType *to) {
    const WgslType *read = wgsl_read_as(evaluation, from);
    double real = wgsl_is_float(read) ? value.real : (double)value.integer;
    if (wgsl_is_float(to)) {
        return wgsl_set_real(evaluation, out, real, to);
    }
    if (to->kind == WGSL_BOOL) {
        return wgsl_set_integer(out, real != 0, to);
    }
    bool must_fit = from->kind == WGSL_ABSTRACT_INT || from->kind == WGSL_NUMBER;
    if (must_fit && wgsl_fit(to, trunc(real)) != WGSL_FITS) {
        return out_of_range(evaluation, real, to);
    }
    if (!wgsl_is_float(read)) {
        return wgsl_set_integer(out, value.integer, to);
    }
    // A float stops at the nearest integer that both types hold.
    bool is_unsigned = to->kind == WGSL_U32;
    double highest = is_unsigned ? UINT32_MAX : INT32_MAX;
    highest = from->kind == WGSL_F32 ? nextafterf((float)highest, 0) : highest;
    return wgsl_set_integer(out, (int64_t)fmin(fmax(real, is_unsigned ? 0 : INT32_MIN), highest), to);
}

static bool convert(Evaluation *evaluation, Value *out, const Value *value, const WgslType *from,
                    const WgslType *to) {
    if (from == to || to->kind == WGSL_NUMBER || (!value->items && value->real == 0 && to->count)) {
        *out = *value;
        return true;
    }
    if (!to->count) {
        return convert_scalar(evaluation, out, *value, from, to);
    }
    Value *items = NULL;
    *out = *wgsl_new_value(evaluation, to, &items);
    for (uint64_t i = 0; i < to->count; i++) {
        if (!convert(evaluation, &items[i], wgsl_item(value, i), wgsl_part(from, i).type,
                     wgsl_part(to, i).type)) {
            return false;
        }
    }
    return true;
}

const Value *wgsl_convert(Evaluation *evaluation, const Value *value, const WgslType *from,
                          const WgslType *to) {
    if (!value || from->scalars == to->scalars) {
        return value;
    }
    Value *result = ARENA_NEW(evaluation->arena, Value);
    return convert(evaluation, result, value, from, to) ? result : NULL;
}

static bool shift(Evaluation *evaluation, Value *out, char symbol, const WgslType *scalar, int64_t a,
                  int64_t b) {
    bool is_abstract = scalar->kind == WGSL_ABSTRACT_INT;
    if (b >= (is_abstract ? 64 : 32)) {
        return fail(evaluation, FAULT_SHIFT);
    }
    int64_t result = symbol == '<' ? (int64_t)((uint64_t)a << b) : a >> b;
    if (is_abstract && symbol == '<' && result >> b != a) {
        return fail(evaluation, FAULT_OVERFLOW);
    }
    return wgsl_set_integer(out, result, scalar);
}

bool wgsl_integer_operator(Evaluation *evaluation, Value *out, char symbol, const WgslType *scalar, int64_t a,
                           int64_t b) {
    int64_t result = 0;
    bool overflows = false;
    switch (symbol) {
    case '+':
        overflows = __builtin_add_overflow(a, b, &result);
        break;
    case '-':
        overflows = __builtin_sub_overflow(a, b, &result);
        break;
    case '*':
        overflows = __builtin_mul_overflow(a, b, &result);
        break;
    case '/':
    case '%':
        if (!b || (b == -1 && a == (scalar->kind == WGSL_I32 ? INT32_MIN : INT64_MIN))) {
            return fail(evaluation, b ? FAULT_OVERFLOW : FAULT_DIVISION);
        }
        result = symbol == '/' ? a / b : a % b;
        break;
    case '&':
        result = a & b;
        break;
    case '|':
        result = a | b;
        break;
    case '^':
        result = a ^ b;
        break;
    default:
        return shift(evaluation, out, symbol, scalar, a, b);
    }
    return overflows && scalar->kind == WGSL_ABSTRACT_INT ? fail(evaluation, FAULT_OVERFLOW)
                                                          : wgsl_set_integer(out, result, scalar);
}

static double float_operator(char symbol, double a, double b) {
    switch (symbol) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return a / b;
    default:
        return fmod(a, b);
    }
}

static bool compare(Value *out, const char *symbol, const WgslType *scalar, Value a, Value b) {
    static const char *const holding[] = {"< <= !=", "== <= >=", "> >= !="};
    int order = wgsl_is_float(scalar) ? (a.real > b.real) - (a.real < b.real)
                                      : (a.integer > b.integer) - (a.integer < b.integer);
    return wgsl_set_integer(out, wgsl_among(symbol, holding[order + 1]), wgsl_scalar(WGSL_BOOL));
}

// `scalar` is that of the left operand. A unary operator has no `b`.
static bool scalar_operator(Evaluation *evaluation, Value *out, const char *symbol, const WgslType *scalar,
                            const Value *a, const Value *b) {
    if (b && wgsl_among(symbol, "< > <= >= == !=")) {
        return compare(out, symbol, scalar, *a, *b);
    }
    if (wgsl_is_float(scalar) && strchr("+-*/%", *symbol)) {
        if (b && b->real == 0 && strchr("/%", *symbol)) {
            return fail(evaluation, FAULT_DIVISION);
        }
        return wgsl_set_real(evaluation, out, b ? float_operator(*symbol, a->real, b->real) : -a->real,
                             scalar);
    }
    // The bits of a number from the schema are those of an integer, however it is being read.
    scalar = wgsl_is_float(scalar) ? wgsl_scalar(WGSL_ABSTRACT_INT) : scalar;
    if (b) {
        return wgsl_integer_operator(evaluation, out, *symbol, scalar, a->integer, b->integer);
    }
    if (*symbol == '-') {
        return wgsl_integer_operator(evaluation, out, '-', scalar, 0, a->integer);
    }
    return wgsl_set_integer(out, *symbol == '!' ? !a->integer : ~a->integer, scalar);
}

const Value *wgsl_evaluate_operator(Evaluation *evaluation, const char *symbol, const WgslType *type,
                                    const Node *left, const Node *right) {
    if (!left->value || (right && !right->value)) {
        return NULL;
    }
    if (wgsl_is(left->type, WGSL_MATRIX) || (right && wgsl_is(right->type, WGSL_MATRIX))) {
        return wgsl_evaluate_matrix_operator(evaluation, *symbol, type, left, right);
    }
    Value *items = NULL;
    Value *result = wgsl_new_value(evaluation, type, &items);
    for (uint64_t i = 0; i < wgsl_width(type); i++) {
        if (!scalar_operator(evaluation, &items[i], symbol, wgsl_read_as(evaluation, left->type),
                             wgsl_item(left->value, i), right ? wgsl_item(right->value, i) : NULL)) {
            return NULL;
        }
    }
    return result;
}

static const Value *construct(Evaluation *evaluation, const Node *call) {
    static const Value zero = {0};
    const WgslType *type = call->type;
    const Node *first = call->kid[0];
    if (!first) {
        return &zero;
    }
    bool is_flat = type->kind == WGSL_VECTOR;
    if (!first->next && type->kind != WGSL_ARRAY && type->kind != WGSL_STRUCT) {
        return wgsl_convert(evaluation, first->value, first->type,
                            wgsl_is_scalar(first->type) ? wgsl_scalar_of(type) : type);
    }
    if (type->kind == WGSL_MATRIX) {
        return wgsl_evaluate_matrix_constructor(evaluation, call);
    }
    Value *items = NULL;
    Value *result = wgsl_new_value(evaluation, type, &items);
    EACH (argument, call->kid[0]) {
        for (uint64_t i = 0; i < (is_flat ? wgsl_width(argument->type) : 1); i++) {
            *items++ = is_flat ? *wgsl_item(argument->value, i) : *argument->value;
        }
    }
    return result;
}

static const Value *member_value(Evaluation *evaluation, const Node *node) {
    const Node *base = node->kid[0];
    const WgslMember *member = wgsl_member(base->type, node->text);
    if (member) {
        return wgsl_item(base->value, (uint64_t)(member - base->type->members));
    }
    Value *items = NULL;
    Value *result = wgsl_new_value(evaluation, node->type, &items);
    for (size_t i = 0; node->text[i]; i++) {
        items[i] = *wgsl_item(base->value, wgsl_component(node->text[i]));
    }
    return result;
}

const Value *wgsl_evaluate(Evaluation *evaluation, const Node *expression) {
    const Node *node = expression;
    const Node *first = node->kid[0];
    if (!node->type || wgsl_holds(node->type, WGSL_U64)) {
        return NULL;
    }
    EACH (operand, node->kid[0]) {
        if (!operand->value) {
            return NULL;
        }
    }
    switch (node->kind) {
    case NODE_NAME:
        return node->declaration ? node->declaration->value : NULL;
    case NODE_UNARY:
    case NODE_BINARY:
        return wgsl_evaluate_operator(evaluation, node->text, node->type, first, node->kid[1]);
    case NODE_CALL:
        return node->builtin && !(node->builtin->flags & BUILTIN_RUNTIME)
                   ? wgsl_evaluate_builtin(evaluation, node)
                   : NULL;
    case NODE_CONSTRUCT:
        return construct(evaluation, node);
    case NODE_INDEX: {
        int64_t index = wgsl_natural(node->kid[1]);
        return index >= 0 && (uint64_t)index < first->type->count ? wgsl_item(first->value, (uint64_t)index)
                                                                  : NULL;
    }
    case NODE_MEMBER:
        return member_value(evaluation, node);
    default:
        return node->value;
    }
}
