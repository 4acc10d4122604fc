// Reports a value that does not have the type that its place needs.
#include "wgsl/check/checker.h"

const char *wgsl_shown(Module *module, const Node *value) {
    return wgsl_default_type(module, value)->name;
}

const char *wgsl_text_of(Module *module, const Node *expression) {
    enum { MOST_BYTES = 60 };
    Span at = expression->at;
    bool is_short =
        at.source && at.length <= MOST_BYTES && !memchr(at.source->text + at.offset, '\n', at.length);
    return is_short ? arena_copy(module->arena, at.source->text + at.offset, at.length) : "...";
}

static void mend_mismatch(Module *module, const Node *value, const WgslType *type) {
    const char *text = wgsl_text_of(module, value);
    const WgslType *scalar = wgsl_scalar_of(type);
    bool is_flat = wgsl_vector(scalar, wgsl_width(type)) == type;
    if (wgsl_is(type, WGSL_POINTER) && value->is_reference) {
        diag_mend(module->diags, "put `&` before it");
    } else if (wgsl_is(value->type, WGSL_POINTER)) {
        diag_mend(module->diags, "for the value that it points at, put `*` before it");
    } else if (wgsl_is(value->type, WGSL_ATOMIC)) {
        diag_mend(module->diags, "read it with `atomicLoad(&%s)`", text);
    } else if (type->kind == WGSL_BOOL && wgsl_is_scalar(value->type)) {
        diag_mend(module->diags, "compare it with something, as in `%s != 0`", text);
    } else if (type->kind == WGSL_BOOL && wgsl_holds(value->type, WGSL_BOOL)) {
        diag_mend(module->diags, "write `all(%s)` or `any(%s)`", text, text);
    } else if (is_flat && wgsl_is_scalar(value->type) && !wgsl_converts(value->type, scalar) &&
               type != scalar) {
        diag_mend(module->diags, "convert it with `%s(%s(...))`", type->name, scalar->name);
    } else if (is_flat && (wgsl_is_scalar(value->type) || wgsl_width(value->type) == type->count)) {
        diag_mend(module->diags, "convert it with `%s(...)`", type->name);
    } else if (is_flat && wgsl_width(value->type) > wgsl_width(type)) {
        diag_mend(module->diags, "pick its components, as in `.%.*s`", (int)wgsl_width(type), "xyzw");
    } else if (is_flat && wgsl_is(value->type, WGSL_VECTOR)) {
        diag_mend(module->diags, "give it the rest of its components, as in `vec%u(%s, 0%s)`",
                  (unsigned)type->count, text, type->count - value->type->count > 1 ? ", 0" : "");
    } else if (wgsl_is(value->type, WGSL_ARRAY) && type->kind != WGSL_ARRAY) {
        diag_mend(module->diags, "pick one element, as in `%s[0]`", text);
    }
}

bool wgsl_expect_type(Module *module, Node *value, const WgslType *type, const char *what, const char *name) {
    if (wgsl_converts(value->type, type)) {
        return wgsl_coerce(module, value, type);
    }
    type = wgsl_concrete(module->arena, type);
    diag_error(module->diags, value->at, "%s `%s` needs `%s`, but this is `%s`", what, name, type->name,
               wgsl_shown(module, value));
    mend_mismatch(module, value, type);
    return false;
}

bool wgsl_has_arguments(Module *module, const Node *call, size_t fewest, size_t most) {
    size_t count = wgsl_count(call->kid[0]);
    if (count >= fewest && count <= most) {
        return true;
    }
    const char *range = fewest == most ? "" : arena_format(module->arena, "%zu to ", fewest);
    return diag_error(module->diags, call->at, "`%s` takes %s%zu argument%s, not %zu", call->text, range,
                      most, most == 1 ? "" : "s", count);
}
