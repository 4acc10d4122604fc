// Works out the type that a name with template arguments stands for.
#include "wgsl/module.h"
#include "wgsl/predeclared.h"

static const WgslType *named_scalar(const char *text) {
    for (WgslKind kind = WGSL_BOOL; kind <= WGSL_F16; kind++) {
        if (same(text, wgsl_scalar(kind)->name)) {
            return wgsl_scalar(kind);
        }
    }
    return NULL;
}

static const WgslType *needs_arguments(Module *module, const Node *name, const char *example) {
    diag_error(module->diags, name->at, "`%s` needs other template arguments", name->text);
    diag_mend(module->diags, "write it like `%s<%s>`", name->text, example);
    return NULL;
}

static const WgslType *vector_or_matrix(Module *module, Node *name) {
    bool is_vector = name->text[0] == 'v';
    char suffix = name->text[is_vector ? 4 : 6];
    if (!suffix && wgsl_count(name->kid[0]) != 1) {
        return needs_arguments(module, name, "f32");
    }
    const WgslType *scalar = suffix ? wgsl_scalar(suffix == 'f'   ? WGSL_F32
                                                  : suffix == 'h' ? WGSL_F16
                                                  : suffix == 'i' ? WGSL_I32
                                                                  : WGSL_U32)
                                    : wgsl_check_type(module, name->kid[0]);
    if (scalar && !(is_vector ? wgsl_is_scalar(scalar) : wgsl_is_float(scalar))) {
        return needs_arguments(module, name, "f32");
    }
    const WgslType *vector = wgsl_vector(scalar, (uint64_t)(name->text[is_vector ? 3 : 5] - '0'));
    return is_vector ? vector : wgsl_matrix(module->arena, vector, (uint64_t)(name->text[3] - '0'));
}

void wgsl_report_too_large(Module *module, Span at) {
    diag_error(module->diags, at,
               "this type is over 1 TiB, has more than %d fields in all, or is nested more than %d deep",
               WGSL_MAX_FIELDS, WGSL_MAX_TYPE_DEPTH);
}

static const WgslType *array_type(Module *module, Node *name) {
    if (!name->kid[0] || wgsl_count(name->kid[0]) > 2) {
        return needs_arguments(module, name, "f32, 4");
    }
    const WgslType *element = wgsl_check_type(module, name->kid[0]);
    if (element && !element->size) {
        diag_error(module->diags, name->kid[0]->at, "an array cannot hold `%s`, which has no size",
                   element->name);
        return NULL;
    }
    Node *count = name->kid[0]->next;
    if (count) {
        const WgslType *type = wgsl_check_expression(module, NULL, count);
        if (type &&
            (!count->is_constant || !wgsl_is_integer(type) || (count->value && count->value->integer < 1))) {
            diag_error(module->diags, count->at, "an array's length must be a constant whole number above 0");
            return NULL;
        }
        if (wgsl_natural(count) < 1) {
            return NULL;
        }
    }
    const WgslType *array = wgsl_array(module->arena, element, count ? (uint64_t)wgsl_natural(count) : 0);
    if (element && !array) {
        wgsl_report_too_large(module, name->at);
    }
    return array;
}

static const WgslType *handle_type(Module *module, Node *name) {
    const char *text = name->text;
    Node *first = name->kid[0];
    const WgslType *texel = wgsl_scalar(WGSL_F32);
    if (starts_with(text, "texture_storage")) {
        if (wgsl_count(first) != 2 || !first->name || !first->next->name) {
            return needs_arguments(module, name, "rgba8unorm, write");
        }
        texel = wgsl_scalar(strstr(first->text, "uint")   ? WGSL_U32
                            : strstr(first->text, "sint") ? WGSL_I32
                                                          : WGSL_F32);
        text = arena_format(module->arena, "%s<%s, %s>", text, first->text, first->next->text);
    } else if (!starts_with(text, "sampler") && !strstr(text, "depth") && !strstr(text, "external")) {
        if (wgsl_count(first) != 1) {
            return needs_arguments(module, name, "f32");
        }
        texel = wgsl_check_type(module, first);
        if (!texel) {
            return NULL;
        }
        text = arena_format(module->arena, "%s<%s>", text, texel->name);
    }
    return wgsl_handle(module->arena, text, texel);
}

static const WgslType *predeclared_type(Module *module, Node *name) {
    const char *text = name->text;
    Node *first = name->kid[0];
    if (text[0] == 'v' || text[0] == 'm') {
        return vector_or_matrix(module, name);
    }
    if (text[0] == 't' || text[0] == 's') {
        return handle_type(module, name);
    }
    if (same(text, "array")) {
        return array_type(module, name);
    }
    if (same(text, "ptr")) {
        return first && first->next ? wgsl_pointer(module->arena, wgsl_check_type(module, first->next))
                                    : needs_arguments(module, name, "function, f32");
    }
    if (same(text, "atomic")) {
        const WgslType *integer = first ? wgsl_check_type(module, first) : NULL;
        return !first || (integer && !wgsl_is_integer(integer)) ? needs_arguments(module, name, "u32")
                                                                : wgsl_atomic(module->arena, integer);
    }
    return named_scalar(text);
}

const WgslType *wgsl_check_type(Module *module, Node *name) {
    const Node *declaration = name->declaration;
    const Predeclared *builtin = name->kind == NODE_NAME ? name->name->predeclared : NULL;
    name->is_constant = true;
    if (declaration && (declaration->kind == NODE_STRUCT || declaration->kind == NODE_ALIAS)) {
        name->type = declaration->type;
    } else if (!declaration && builtin && builtin->rule == RULE_TYPE) {
        name->type = predeclared_type(module, name);
    } else if (name->kind != NODE_NAME) {
        diag_error(module->diags, name->at, "expected a type");
    } else if (declaration || builtin) {
        diag_error(module->diags, name->at, "`%s` is not a type", name->text);
    }
    return name->type;
}
