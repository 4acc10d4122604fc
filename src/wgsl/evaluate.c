// Works out the values of constant expressions.
// What it cannot work out, or what would overflow, is NULL, and is left to the compiler.
#include "wgsl/evaluate.h"
#include "wgsl/predeclared.h"

#include <float.h>
#include <math.h>

enum { MOST_BYTES = 1024 };

// One or two scalars, and the type of each.
typedef struct Operands {
    const char *operation;
    const WgslType *scalar; // in which the operation is done
    Value value[2];
} Operands;

bool wgsl_set_integer(Value *out, int64_t integer, const WgslType *scalar) {
    integer = scalar->kind == WGSL_U32    ? (uint32_t)integer
              : scalar->kind == WGSL_I32  ? (int32_t)integer
              : scalar->kind == WGSL_BOOL ? integer != 0
                                          : integer;
    *out = (Value){.integer = integer, .real = (double)integer};
    return true;
}

bool wgsl_set_real(Value *out, double real, const WgslType *scalar) {
    if (!(fabs(real) <= (scalar->kind == WGSL_ABSTRACT_FLOAT ? DBL_MAX : FLT_MAX)) ||
        scalar->kind == WGSL_F16) {
        return false;
    }
    *out = (Value){.real = scalar->kind == WGSL_F32 ? (float)real : real};
    return true;
}

static bool convert_scalar(Value *out, Value value, const WgslType *from, const WgslType *to) {
    if (wgsl_is_float(to)) {
        return wgsl_set_real(out, value.real, to);
    }
    if (to->kind == WGSL_BOOL) {
        return wgsl_set_integer(out, value.real != 0, to);
    }
    if (!wgsl_is_float(from)) {
        return wgsl_set_integer(out, value.integer, to);
    }
    return value.real > (to->kind == WGSL_U32 ? -1 : INT32_MIN) && value.real < INT32_MAX &&
           wgsl_set_integer(out, (int64_t)value.real, to);
}

Value *wgsl_composite(Arena *arena, size_t count, Value **items) {
    Value *value = ARENA_ARRAY(arena, Value, count + 1);
    *value = (Value){.count = count, .items = count ? value + 1 : NULL};
    *items = count ? value + 1 : value;
    return value;
}

const Value *wgsl_convert(Arena *arena, const Value *value, const WgslType *from, const WgslType *to) {
    from = wgsl_scalar_of(from);
    to = wgsl_scalar_of(to);
    if (!value || !from || !to || from == to) {
        return from && to ? value : NULL;
    }
    if (!wgsl_is_scalar(from) || !wgsl_is_scalar(to)) {
        return NULL;
    }
    Value *items = NULL;
    Value *result = wgsl_composite(arena, value->count, &items);
    for (size_t i = 0; i < value->count; i++) {
        const Value *item = wgsl_convert(arena, &value->items[i], from, to);
        if (!item) {
            return NULL;
        }
        items[i] = *item;
    }
    return value->count || convert_scalar(result, *value, from, to) ? result : NULL;
}

static bool compare(Value *out, const Operands *in) {
    const Value *v = in->value;
    int order = wgsl_is_float(in->scalar) ? (v[0].real > v[1].real) - (v[0].real < v[1].real)
                                          : (v[0].integer > v[1].integer) - (v[0].integer < v[1].integer);
    const char *holds = order < 0 ? "< <= !=" : order > 0 ? "> >= !=" : "== <= >=";
    return wgsl_set_integer(out, wgsl_among(in->operation, holds), wgsl_scalar(WGSL_BOOL));
}

static bool integer_operator(Value *out, const Operands *in) {
    int64_t a = in->value[0].integer;
    int64_t b = in->value[1].integer;
    bool is_abstract = in->scalar->kind == WGSL_ABSTRACT_INT;
    switch (*in->operation) {
    case '+':
        return wgsl_set_integer(out, (int64_t)((uint64_t)a + (uint64_t)b), in->scalar);
    case '-':
        return wgsl_set_integer(out, (int64_t)((uint64_t)a - (uint64_t)b), in->scalar);
    case '*':
        return wgsl_set_integer(out, (int64_t)((uint64_t)a * (uint64_t)b), in->scalar);
    case '/':
    case '%':
        return b && a != INT64_MIN &&
               wgsl_set_integer(out, *in->operation == '/' ? a / b : a % b, in->scalar);
    case '<':
    case '>':
        return b >= 0 && b < (is_abstract ? 63 : 32) &&
               wgsl_set_integer(out, *in->operation == '<' ? (int64_t)((uint64_t)a << b) : a >> b,
                                in->scalar);
    default:
        return wgsl_set_integer(out,
                                *in->operation == '&'   ? a & b
                                : *in->operation == '|' ? a | b
                                                        : a ^ b,
                                in->scalar);
    }
}

static bool binary(Value *out, const Operands *in) {
    char symbol = *in->operation;
    if (wgsl_among(in->operation, "< > <= >= == !=")) {
        return compare(out, in);
    }
    if (!wgsl_is_float(in->scalar)) {
        return integer_operator(out, in);
    }
    double a = in->value[0].real;
    double b = in->value[1].real;
    if ((symbol == '/' || symbol == '%') && b == 0) {
        return false;
    }
    return wgsl_set_real(out,
                         symbol == '+'   ? a + b
                         : symbol == '-' ? a - b
                         : symbol == '*' ? a * b
                         : symbol == '/' ? a / b
                                         : fmod(a, b),
                         in->scalar);
}

static bool unary(Value *out, const Operands *in) {
    Value a = in->value[0];
    if (wgsl_is_float(in->scalar)) {
        return wgsl_set_real(out, -a.real, in->scalar);
    }
    return wgsl_set_integer(out,
                            *in->operation == '!'   ? !a.integer
                            : *in->operation == '~' ? ~a.integer
                                                    : (int64_t)(0 - (uint64_t)a.integer),
                            in->scalar);
}

static const Value *componentwise(Arena *arena, Operands in, const WgslType *type, const Node *const nodes[2],
                                  bool (*apply)(Value *, const Operands *)) {
    if (!in.scalar || !wgsl_is_scalar(in.scalar) || !(wgsl_is_scalar(type) || wgsl_is(type, WGSL_VECTOR))) {
        return NULL;
    }
    size_t width = (size_t)wgsl_width(type);
    for (size_t i = 0; i < 2 && nodes[i]; i++) {
        const Node *node = nodes[i];
        if (!node->value || wgsl_is(node->type, WGSL_MATRIX) ||
            (node->value->count && node->value->count != width)) {
            return NULL;
        }
    }
    Value *items = NULL;
    Value *result = wgsl_composite(arena, width > 1 ? width : 0, &items);
    for (size_t component = 0; component < width; component++) {
        for (size_t i = 0; i < 2 && nodes[i]; i++) {
            const Value *value = nodes[i]->value;
            in.value[i] = value->count ? value->items[component] : *value;
            if (wgsl_is_float(in.scalar) && !wgsl_set_real(&in.value[i], in.value[i].real, in.scalar)) {
                return NULL;
            }
        }
        if (!apply(&items[component], &in)) {
            return NULL;
        }
    }
    return result;
}

const Value *wgsl_evaluate_operator(Arena *arena, const char *symbol, const WgslType *type, const Node *left,
                                    const Node *right) {
    if (left->value && wgsl_among(symbol, "&& ||") && left->value->integer == (*symbol == '|')) {
        return left->value;
    }
    if (wgsl_is(left->type, WGSL_MATRIX) || wgsl_is(right->type, WGSL_MATRIX)) {
        return left->value && right->value ? wgsl_evaluate_matrix_operator(arena, *symbol, type, left, right)
                                           : NULL;
    }
    const WgslType *scalar = wgsl_scalar_of(type);
    if (wgsl_is(scalar, WGSL_BOOL)) {
        scalar = wgsl_common_scalar(wgsl_scalar_of(left->type), wgsl_scalar_of(right->type));
    }
    return componentwise(arena, (Operands){.operation = symbol, .scalar = scalar}, type,
                         (const Node *[]){left, right}, binary);
}

static const Value *zero_of(Arena *arena, const WgslType *type) {
    Value *items = NULL;
    Value *zero = wgsl_composite(arena, (size_t)type->count, &items);
    for (size_t i = 0; i < type->count; i++) {
        items[i] = *zero_of(arena, type->members ? type->members[i].type : type->element);
    }
    return zero;
}

static const Value *construct(Arena *arena, const Node *call) {
    const WgslType *type = call->type;
    bool is_flat = wgsl_is_scalar(type) || type->kind == WGSL_VECTOR;
    if (type->size > MOST_BYTES || !(is_flat || type->count)) {
        return NULL;
    }
    if (!call->kid[1]) {
        return zero_of(arena, type);
    }
    if (type->kind == WGSL_MATRIX) {
        return wgsl_evaluate_matrix_constructor(arena, call);
    }
    Value *items = NULL;
    Value *result = wgsl_composite(arena, (size_t)type->count, &items);
    size_t room = type->count ? (size_t)type->count : 1;
    size_t filled = 0;
    EACH (argument, call->kid[1]) {
        const Value *value = filled < room ? wgsl_convert(arena, argument->value, argument->type,
                                                          type->members ? type->members[filled].type : type)
                                           : NULL;
        size_t parts = value && is_flat && value->count ? value->count : 1;
        if (!value || filled + parts > room) {
            return NULL;
        }
        memcpy(&items[filled], is_flat && value->count ? value->items : value, parts * sizeof *items);
        filled += parts;
    }
    for (; filled < room; filled++) {
        items[filled] = items[0];
    }
    return result;
}

static const Value *call_value(Arena *arena, const Node *call) {
    EACH (argument, call->kid[1]) {
        if (!argument->value) {
            return NULL;
        }
    }
    const Predeclared *builtin = wgsl_called_builtin(call);
    if (builtin) {
        return builtin->flags & BUILTIN_RUNTIME ? NULL : wgsl_evaluate_builtin(arena, call);
    }
    return wgsl_called_function(call) ? NULL : construct(arena, call);
}

static const Value *member_value(Arena *arena, const Node *node) {
    const Node *base = node->kid[0];
    const WgslMember *member = wgsl_member(base->type, node->text);
    if (member) {
        return &base->value->items[member - base->type->members];
    }
    size_t length = strlen(node->text);
    const char *letters = strchr("rgba", node->text[0]) ? "rgba" : "xyzw";
    Value *items = NULL;
    Value *result = wgsl_composite(arena, length > 1 ? length : 0, &items);
    for (size_t i = 0; i < length; i++) {
        items[i] = base->value->items[strchr(letters, node->text[i]) - letters];
    }
    return result;
}

const Value *wgsl_evaluate(Arena *arena, const Node *expression) {
    const Node *node = expression;
    const Node *first = node->kid[0];
    if (!node->type) {
        return NULL;
    }
    switch (node->kind) {
    case NODE_NAME:
        return node->declaration ? node->declaration->value : NULL;
    case NODE_UNARY:
        return componentwise(arena, (Operands){.operation = node->text, .scalar = wgsl_scalar_of(node->type)},
                             node->type, (const Node *[]){first, NULL}, unary);
    case NODE_BINARY:
        return first->value ? wgsl_evaluate_operator(arena, node->text, node->type, first, node->kid[1])
                            : NULL;
    case NODE_CALL:
        return call_value(arena, node);
    case NODE_INDEX: {
        int64_t index = wgsl_natural(node->kid[1]);
        return first->value && index >= 0 && (uint64_t)index < first->value->count
                   ? &first->value->items[index]
                   : NULL;
    }
    case NODE_MEMBER:
        return first->value && first->value->count == first->type->count ? member_value(arena, node) : NULL;
    default:
        return node->value;
    }
}

int64_t wgsl_natural(const Node *expression) {
    return expression && expression->value && wgsl_is_integer(expression->type) &&
                   expression->value->integer >= 0
               ? expression->value->integer
               : -1;
}
