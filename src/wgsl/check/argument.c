// What built-in functions ask of an argument's kind, each with a mend of its own.
#include "wgsl/check/checker.h"

static bool is_vector(const WgslType *type) {
    return type->kind == WGSL_VECTOR;
}

static bool is_vec3(const WgslType *type) {
    return wgsl_width(type) == 3;
}

static bool is_matrix(const WgslType *type) {
    return type->kind == WGSL_MATRIX;
}

static bool is_square(const WgslType *type) {
    return is_matrix(type) && type->count == type->element->count;
}

static bool is_flat(const WgslType *type) {
    return wgsl_is_scalar(type) || is_vector(type);
}

static bool is_boolean(const WgslType *type) {
    return is_flat(type) && wgsl_scalar_of(type)->kind == WGSL_BOOL;
}

static bool is_numeric(const WgslType *type) {
    return is_flat(type) && !is_boolean(type);
}

static bool is_signed(const WgslType *type) {
    return is_numeric(type) && wgsl_scalar_of(type)->kind != WGSL_U32;
}

static bool is_whole(const WgslType *type) {
    return is_flat(type) && (wgsl_is_integer(wgsl_scalar_of(type)) || wgsl_holds(type, WGSL_NUMBER));
}

static bool points_at_open_array(const WgslType *type) {
    return type->kind == WGSL_POINTER && wgsl_is(type->element, WGSL_ARRAY) && !type->element->count;
}

static const struct {
    const char *functions;
    size_t argument;
    bool (*fits)(const WgslType *type);
    const char *wanted, *mend;
} demands[] = {
    {"cross", 0, is_vec3, "vectors of three", "in two dimensions, write `a.x * b.y - a.y * b.x`"},
    {"dot normalize reflect refract faceForward", 0, is_vector, "a vector", "for scalars, use `*` or `sign`"},
    {"abs clamp dot max min bitcast", 0, is_numeric, "numbers", "convert it with `u32(...)` or `f32(...)`"},
    {"select", 0, is_flat, "numbers, bools or vectors", "choose with `if` instead"},
    {"sign", 0, is_signed, "a signed number", "convert it with `i32(...)`"},
    {"countLeadingZeros countOneBits countTrailingZeros extractBits firstLeadingBit firstTrailingBit "
     "insertBits reverseBits",
     0, is_whole, "an integer", "convert it with `u32(...)`, or take its bits with `bitcast<u32>(...)`"},
    {"ldexp", 1, is_whole, "an integer exponent", "convert it with `i32(...)`"},
    {"all any", 0, is_boolean, "booleans", "compare it with something"},
    {"select", 2, is_boolean, "a condition last", "write `select(if_false, if_true, condition)`"},
    {"transpose", 0, is_matrix, "a matrix", "make one with `mat3x3f(...)` or the like"},
    {"determinant", 0, is_square, "a square matrix", "make one with `mat3x3f(...)` or the like"},
    {"arrayLength", 0, points_at_open_array, "a pointer to a storage array with no fixed length",
     "write `arrayLength(&buffer)`; where the length is fixed, use that number"},
};

bool wgsl_check_demands(Module *module, const Node *call) {
    for (size_t i = 0; i < COUNT_OF(demands); i++) {
        const Node *argument = wgsl_among(call->text, demands[i].functions) ? call->kid[0] : NULL;
        for (size_t skipped = 0; argument && skipped < demands[i].argument; skipped++) {
            argument = argument->next;
        }
        if (argument && !demands[i].fits(argument->type)) {
            diag_error(module->diags, argument->at, "`%s` needs %s, but this is `%s`", call->text,
                       demands[i].wanted, wgsl_shown(module, argument));
            diag_mend(module->diags, "%s", demands[i].mend);
            return false;
        }
    }
    return true;
}
