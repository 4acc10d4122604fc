// Types the calls that make or convert a value: `vec3f(...)`, `f32(x)`, `array(...)`, `Body(...)`.
#include "wgsl/check/checker.h"

bool wgsl_is_constructible(const WgslType *type) {
    return type->size && !type->has_atomic && type->kind != WGSL_POINTER && !wgsl_is_open(type);
}

// The scalar that all the arguments convert to. NULL after an error.
static const WgslType *shared_scalar(Module *module, const Node *call) {
    const WgslType *scalar =
        call->kid[0] ? wgsl_scalar_of(call->kid[0]->type) : wgsl_scalar(WGSL_ABSTRACT_INT);
    EACH (argument, call->kid[0]) {
        const WgslType *both = wgsl_common_type(scalar, wgsl_scalar_of(argument->type));
        if (!both) {
            const WgslType *wanted = wgsl_with_scalar(module->arena, argument->type, scalar);
            wgsl_expect_type(module, argument, wanted ? wanted : scalar, "this call of", call->text);
            return NULL;
        }
        scalar = both;
    }
    return scalar;
}

// The type that `vec3(...)`, `mat2x2(...)` or `array(...)` takes from its arguments.
static const WgslType *inferred_type(Module *module, const Node *call) {
    const char *name = call->text;
    const Node *first = call->kid[0];
    const WgslType *scalar = shared_scalar(module, call);
    if (!scalar) {
        return NULL;
    }
    scalar = *name == 'm' ? wgsl_common_type(scalar, wgsl_scalar(WGSL_ABSTRACT_FLOAT)) : scalar;
    if (!wgsl_are_constant(first) && !wgsl_is(scalar, WGSL_NUMBER)) {
        scalar = wgsl_concrete(module->arena, scalar);
    }
    const WgslType *type = NULL;
    if (*name == 'v') {
        type = wgsl_vector(scalar, (uint64_t)(name[3] - '0'));
    } else if (*name == 'm' && first) {
        type = wgsl_matrix(module->arena, wgsl_vector(scalar, (uint64_t)(name[5] - '0')),
                           (uint64_t)(name[3] - '0'));
    } else if (first && wgsl_is_constructible(first->type)) {
        type = wgsl_array(module->arena, wgsl_with_scalar(module->arena, first->type, scalar),
                          wgsl_count(first));
    }
    if (!type) {
        diag_error(module->diags, call->at, "`%s` cannot be made from these arguments", name);
        diag_mend(module->diags, "name its type, as in `%s<f32%s>(...)`", name, *name == 'a' ? ", 4" : "");
    }
    return type;
}

static bool check_vector_parts(Module *module, Node *call) {
    const WgslType *type = call->type;
    uint64_t components = 0;
    bool fits = true;
    EACH (argument, call->kid[0]) {
        components += wgsl_width(argument->type);
        fits &= wgsl_expect_type(module, argument, wgsl_vector(type->element, wgsl_width(argument->type)),
                                 "this part of", call->text);
    }
    if (fits && components > 1 && components != type->count) {
        diag_error(module->diags, call->at, "`%s` takes %u components, not %u", call->text,
                   (unsigned)type->count, (unsigned)components);
        diag_mend(module->diags, "give one for each, or one for all");
        return false;
    }
    return fits;
}

// Each argument is one element, column or field.
static bool check_parts(Module *module, Node *call) {
    const WgslType *type = call->type;
    bool is_by_number = type->kind == WGSL_MATRIX && wgsl_is_scalar(call->kid[0]->type);
    size_t count = (size_t)(is_by_number ? type->count * type->element->count : type->count);
    if (!wgsl_has_arguments(module, call, count, count)) {
        return false;
    }
    bool fits = true;
    uint64_t index = 0;
    EACH (argument, call->kid[0]) {
        WgslMember part = wgsl_part(type, index++);
        fits &= wgsl_expect_type(module, argument, is_by_number ? part.type->element : part.type,
                                 part.name ? "field" : "an element of", part.name ? part.name : call->text);
    }
    return fits;
}

static bool has_same_shape(const WgslType *a, const WgslType *b) {
    if (wgsl_is_scalar(a) || wgsl_is_scalar(b)) {
        return wgsl_is_scalar(a) && wgsl_is_scalar(b);
    }
    return a->kind == b->kind && (a->kind == WGSL_VECTOR || a->kind == WGSL_MATRIX) && a->count == b->count &&
           has_same_shape(a->element, b->element);
}

static bool check_arguments(Module *module, Node *call) {
    const WgslType *type = call->type;
    Node *first = call->kid[0];
    if (!wgsl_is_constructible(type) || type->size > WGSL_MAX_VALUE_BYTES) {
        diag_error(module->diags, call->at, "a value of type `%s` cannot be made%s", type->name,
                   wgsl_is_constructible(type) ? ": it is past the limit of 256 KiB" : "");
        diag_mend(module->diags, "keep it in a storage resource, and set its parts one by one");
        return false;
    }
    if (!first || (!first->next && has_same_shape(first->type, type))) {
        return true;
    }
    if (wgsl_is_scalar(type)) {
        return wgsl_has_arguments(module, call, 1, 1) &&
               wgsl_expect_type(module, first, type, "the conversion", call->text);
    }
    return type->kind == WGSL_VECTOR ? check_vector_parts(module, call) : check_parts(module, call);
}

void wgsl_check_constructor(Module *module, Node *call) {
    EACH (argument, call->kid[0]) {
        if (!argument->type) {
            call->type = NULL;
            return;
        }
    }
    if (call->kind == NODE_CALL) {
        size_t length = strlen(call->text);
        bool is_inferred = !call->declaration && !call->kid[1] &&
                           (same(call->text, "array") || (*call->text == 'v' && length == 4) ||
                            (*call->text == 'm' && length == 6));
        call->type = is_inferred ? inferred_type(module, call) : wgsl_check_type(module, call);
    }
    call->kind = NODE_CONSTRUCT;
    call->declaration = NULL;
    call->type = call->type && check_arguments(module, call) ? call->type : NULL;
}
