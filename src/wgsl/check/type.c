// Works out the type that a name with template arguments stands for.
#include "wgsl/check/checker.h"

static const WgslType *named_scalar(Module *module, const Node *name) {
    for (WgslKind kind = WGSL_BOOL; kind <= WGSL_F64; kind++) {
        if (same(name->text, wgsl_scalar(kind)->name)) {
            return wgsl_scalar(kind);
        }
    }
    if (name->is_supplied && same(name->text, "u64")) {
        return wgsl_scalar(WGSL_U64);
    }
    diag_error(module->diags, name->name_at, "Orrery has no `%s`", name->text);
    diag_mend(module->diags, "use `%c32`, or `f64`, which holds whole numbers exactly up to 2^53",
              *name->text);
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
    if (!suffix && wgsl_count(name->kid[1]) != 1) {
        return needs_arguments(module, name, "f32");
    }
    static const char suffixes[] = " iufh"; // in the order of WgslKind
    const WgslType *scalar = suffix ? wgsl_scalar((WgslKind)(strchr(suffixes, suffix) - suffixes))
                                    : wgsl_check_type(module, name->kid[1]);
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
    if (!name->kid[1] || wgsl_count(name->kid[1]) > 2) {
        return needs_arguments(module, name, "f32, 4");
    }
    const WgslType *element = wgsl_check_type(module, name->kid[1]);
    if (element && (!element->size || element->kind == WGSL_POINTER || wgsl_is_open(element))) {
        diag_error(module->diags, name->kid[1]->at, "an array cannot hold `%s`, which has no size",
                   element->name);
        return NULL;
    }
    Node *count = name->kid[1]->next;
    if (count && !(wgsl_check_expression(module, count) && wgsl_require_integer(module, count))) {
        return NULL;
    }
    bool is_whole = count && (wgsl_is_integer(count->type) || count->type->kind == WGSL_NUMBER);
    if (count && (!wgsl_is_constant(count) || !is_whole || count->value->integer < 1)) {
        diag_error(module->diags, count->at, "an array's length must be a constant whole number above 0");
        diag_mend(module->diags, "use a literal, a `const`, or one of the schema's top-level numbers");
        return NULL;
    }
    const WgslType *array = wgsl_array(module->arena, element, count ? (uint64_t)count->value->integer : 0);
    if (element && !array) {
        wgsl_report_too_large(module, name->at);
    }
    return array;
}

static const WgslType *handle_type(Module *module, Node *name) {
    const char *text = name->text;
    Node *first = name->kid[1];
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
    Node *first = name->kid[1];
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
        const WgslType *target = first && first->next ? wgsl_check_type(module, first->next) : NULL;
        return !first || !first->next || wgsl_is(target, WGSL_POINTER) || wgsl_is(target, WGSL_HANDLE)
                   ? needs_arguments(module, name, "function, f32")
                   : wgsl_pointer(module->arena, target);
    }
    if (same(text, "atomic")) {
        const WgslType *integer = first ? wgsl_check_type(module, first) : NULL;
        if (wgsl_is_float(integer)) {
            diag_error(module->diags, name->at, "WGSL has no atomic floats");
            diag_mend(module->diags,
                      "keep its bits in an `atomic<u32>`, and use `atomic_add_f32(&place, value)`");
            return NULL;
        }
        return !first || (integer && !wgsl_is_integer(integer)) ? needs_arguments(module, name, "u32")
                                                                : wgsl_atomic(module->arena, integer);
    }
    return named_scalar(module, name);
}

const WgslType *wgsl_check_type(Module *module, Node *name) {
    const Node *declaration = name->declaration;
    bool is_named = name->kind == NODE_NAME || (name->kind == NODE_CALL && !name->is_checked);
    const Predeclared *builtin = is_named ? name->name->predeclared : NULL;
    if (name->kind == NODE_TYPE) {
        return name->type;
    }
    if (declaration && (declaration->kind == NODE_STRUCT || declaration->kind == NODE_ALIAS)) {
        return declaration->type;
    }
    if (!declaration && builtin && builtin->rule == RULE_TYPE) {
        return predeclared_type(module, name);
    }
    if (!is_named) {
        diag_error(module->diags, name->at, "expected a type");
    } else if (declaration || builtin) {
        diag_error(module->diags, name->name_at, "`%s` is not a type", name->text);
    }
    return NULL;
}
