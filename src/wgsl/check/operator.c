// Types binary operators, and those of compound assignments.
#include "wgsl/check/checker.h"

static const WgslType *matrix_product(Module *module, const WgslType *a, const WgslType *b,
                                      const WgslType *scalar) {
    if (wgsl_is_scalar(a) || wgsl_is_scalar(b)) {
        return wgsl_with_scalar(module->arena, wgsl_is_scalar(a) ? b : a, scalar);
    }
    if (a->count != (b->kind == WGSL_MATRIX ? b->element->count : b->count)) {
        return NULL;
    }
    if (a->kind == WGSL_VECTOR) {
        return wgsl_vector(scalar, b->count);
    }
    const WgslType *column = wgsl_vector(scalar, a->element->count);
    return b->kind == WGSL_VECTOR ? column : wgsl_matrix(module->arena, column, b->count);
}

static bool is_operand(const WgslType *type) {
    return wgsl_is_scalar(type) || type->kind == WGSL_VECTOR || type->kind == WGSL_MATRIX;
}

// For operands that are both made of `scalar`. NULL if the operator does not take them.
static const WgslType *result_of(Module *module, const char *symbol, const WgslType *a, const WgslType *b,
                                 const WgslType *scalar) {
    if (a->kind == WGSL_MATRIX || b->kind == WGSL_MATRIX) {
        if (*symbol == '*') {
            return matrix_product(module, a, b, scalar);
        }
        return strchr("+-", *symbol) ? wgsl_with_scalar(module->arena, wgsl_common_type(a, b), scalar) : NULL;
    }
    bool same_width = wgsl_width(a) == wgsl_width(b);
    bool is_boolean = scalar->kind == WGSL_BOOL;
    uint64_t width = wgsl_width(wgsl_is_scalar(a) ? b : a);
    if (strchr("+-*/%", *symbol)) {
        bool fits = !is_boolean && (same_width || wgsl_is_scalar(a) || wgsl_is_scalar(b));
        return fits ? wgsl_vector(scalar, width) : NULL;
    }
    if (!same_width || (is_boolean && strchr("<>", *symbol))) {
        return NULL;
    }
    if (strchr("<>=!", *symbol)) {
        return wgsl_vector(wgsl_scalar(WGSL_BOOL), width);
    }
    if (symbol[1]) {
        return is_boolean && width == 1 ? scalar : NULL;
    }
    return wgsl_is_float(scalar) || (is_boolean && *symbol == '^') ? NULL : wgsl_vector(scalar, width);
}

// The narrower of two scalars is the one to convert: an integer to a float, and a float to a longer one.
static bool should_convert_left(const WgslType *left, const WgslType *right) {
    return left->kind == WGSL_BOOL ||
           (wgsl_is_float(right) && (!wgsl_is_float(left) || right->size > left->size));
}

static void mend_operands(Module *module, const char *symbol, const Node *left, const Node *right) {
    const WgslType *a = wgsl_default_type(module, left);
    const WgslType *b = wgsl_default_type(module, right);
    const Node *vector = wgsl_is_scalar(a) ? right : left;
    if (a->kind == WGSL_ATOMIC || b->kind == WGSL_ATOMIC) {
        diag_mend(module->diags, "read it with `atomicLoad(&%s)`",
                  wgsl_text_of(module, a->kind == WGSL_ATOMIC ? left : right));
    } else if (!is_operand(a) || !is_operand(b)) {
        diag_mend(module->diags, "operators take numbers, vectors and matrices: pick an element or a field");
    } else if (wgsl_among(symbol, "<< >>")) {
        diag_mend(module->diags, "shift an integer by a `u32`, or a vector by a vector of them");
    } else if (!wgsl_common_type(wgsl_scalar_of(left->type), wgsl_scalar_of(right->type))) {
        bool is_left = should_convert_left(wgsl_scalar_of(a), wgsl_scalar_of(b));
        diag_mend(module->diags, "WGSL never converts by itself: put `%s(...)` round the %s side",
                  wgsl_with_scalar(module->arena, is_left ? a : b, wgsl_scalar_of(is_left ? b : a))->name,
                  is_left ? "left" : "right");
    } else if (wgsl_is_scalar(a) != wgsl_is_scalar(b) && vector->type->kind == WGSL_VECTOR) {
        diag_mend(module->diags, "put `vec%u(...)` round the %s side", (unsigned)vector->type->count,
                  vector == left ? "right" : "left");
    } else if (wgsl_holds(a, WGSL_BOOL) && !wgsl_among(symbol, "&& ||")) {
        diag_mend(module->diags, "convert the bools with `u32(...)`, or compare them with `!=`");
    } else if (wgsl_is_float(wgsl_scalar_of(a)) && *symbol == '^') {
        diag_mend(module->diags, "for a power, write `pow(a, b)`");
    }
}

static const WgslType *refuse(Module *module, const Node *node, const Node *left, const Node *right) {
    diag_error(module->diags, node->name_at, "`%s` cannot combine `%s` with `%s`", node->text,
               wgsl_shown(module, left), wgsl_shown(module, right));
    mend_operands(module, node->text, left, right);
    return NULL;
}

static bool has_component(const Node *constant, int64_t from, int64_t to) {
    for (uint64_t i = 0; wgsl_is_constant(constant) && i < wgsl_width(constant->type); i++) {
        int64_t integer = wgsl_item(constant->value, i)->integer;
        if (integer >= from && integer <= to) {
            return true;
        }
    }
    return false;
}

static const WgslType *check_shift(Module *module, const Node *node, Node *left, Node *right) {
    if (!wgsl_require_integer(module, left)) {
        return NULL;
    }
    const WgslType *scalar = wgsl_scalar_of(left->type);
    const WgslType *count = wgsl_vector(wgsl_scalar(WGSL_U32), wgsl_width(left->type));
    if (!is_operand(left->type) || !(wgsl_is_integer(scalar) || scalar->kind == WGSL_NUMBER) ||
        !wgsl_converts(right->type, count)) {
        return refuse(module, node, left, right);
    }
    if (!wgsl_coerce(module, right, count)) {
        return NULL;
    }
    if (!wgsl_is_constant(left) && has_component(right, (int64_t)scalar->size * 8, INT64_MAX)) {
        diag_error(module->diags, right->at, "this shifts by as many bits as the integer has, or more");
        diag_mend(module->diags, "shift by 31 at most");
    }
    return wgsl_is_constant(right) ? left->type : wgsl_settle(module, left);
}

const WgslType *wgsl_check_operator(Module *module, Node *node, Node *left, Node *right) {
    const char *symbol = node->text;
    if (!left->type || !right->type) {
        return NULL;
    }
    if (wgsl_among(symbol, "<< >>")) {
        return check_shift(module, node, left, right);
    }
    const WgslType *scalar = is_operand(left->type) && is_operand(right->type)
                                 ? wgsl_common_type(wgsl_scalar_of(left->type), wgsl_scalar_of(right->type))
                                 : NULL;
    if (wgsl_is(scalar, WGSL_NUMBER) && strchr("&|^", *symbol)) {
        if (!wgsl_require_integer(module, left) || !wgsl_require_integer(module, right)) {
            return NULL;
        }
        scalar = wgsl_common_type(wgsl_scalar_of(left->type), wgsl_scalar_of(right->type));
    }
    bool is_constant = wgsl_is_constant(left) && wgsl_is_constant(right);
    if (!is_constant && !wgsl_is(scalar, WGSL_NUMBER)) {
        scalar = wgsl_concrete(module->arena, scalar);
    }
    const WgslType *result = scalar ? result_of(module, symbol, left->type, right->type, scalar) : NULL;
    if (!result) {
        return refuse(module, node, left, right);
    }
    if (!wgsl_coerce_scalar(module, left, scalar) || !wgsl_coerce_scalar(module, right, scalar)) {
        return NULL;
    }
    if (!is_constant && strchr("/%", *symbol) && wgsl_is_integer(scalar) && has_component(right, 0, 0)) {
        diag_error(module->diags, right->at, "this divides by zero");
        diag_mend(module->diags, "keep the divisor away from 0, as in `max(n, 1)`");
    }
    return result;
}
