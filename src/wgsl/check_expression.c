// Types expressions. Only what is evidently wrong is reported: an unknown type fits anywhere.
#include "wgsl/module.h"
#include "wgsl/predeclared.h"

static const char *shown(Module *module, const WgslType *type) {
    return wgsl_concrete(module->arena, type)->name;
}

bool wgsl_expect_type(Module *module, const Node *value, const WgslType *type, const char *what,
                      const char *name) {
    if (wgsl_converts(value->type, type)) {
        return true;
    }
    diag_error(module->diags, value->at, "%s `%s` needs `%s`, but this is `%s`", what, name,
               shown(module, type), shown(module, value->type));
    if (wgsl_is(type, WGSL_POINTER) && value->is_reference) {
        diag_mend(module->diags, "put `&` before it");
    } else if (wgsl_is(value->type, WGSL_ATOMIC) || wgsl_is(type, WGSL_ATOMIC)) {
        diag_mend(module->diags, "reach an atomic with `atomicLoad(&a)` and `atomicStore(&a, value)`");
    } else if (wgsl_vector(wgsl_scalar_of(type), wgsl_width(type)) == type &&
               (wgsl_is_scalar(value->type) || wgsl_width(value->type) == type->count)) {
        diag_mend(module->diags, "convert it with `%s(...)`", shown(module, type));
    }
    return false;
}

const WgslType *wgsl_common_scalar(const WgslType *a, const WgslType *b) {
    return !a || !b ? NULL : wgsl_converts(a, b) ? b : wgsl_converts(b, a) ? a : NULL;
}

void wgsl_note_write(Module *module, Node *owner, const Node *target) {
    Node *root = wgsl_root(target);
    if (!root || !owner) {
        return;
    }
    if (root->kind == NODE_PARAMETER) {
        root->is_written = owner->has_effects = true;
    }
    if (!root->global) {
        return;
    }
    owner->has_effects = true;
    LIST_ADD(module->arena, owner->global->writes, root);
    const char *space = wgsl_space_of(root);
    const Node *access = root->kid[KID_LIST] ? root->kid[KID_LIST]->next : NULL;
    if (same(space, "uniform")) {
        diag_error(module->diags, target->at, "`%s` is a uniform, which a shader cannot change",
                   root->name->text);
        diag_mend(module->diags, "assign to it in the script, or keep the value in a storage resource");
    } else if (same(space, "storage") && !(access && access->name && same(access->text, "read_write"))) {
        diag_error(module->diags, target->at, "`%s` is read-only here", root->name->text);
        diag_mend(module->diags, "give its binding `access: \"read_write\"` in the schema%s",
                  root->is_supplied ? "" : ", and declare it `var<storage, read_write>`");
    }
}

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

// NULL if the operator does not take these.
static const WgslType *operator_result(Module *module, const char *symbol, const WgslType *a,
                                       const WgslType *b) {
    if (!is_operand(a) || !is_operand(b)) {
        return NULL;
    }
    bool same_width = wgsl_width(a) == wgsl_width(b);
    if (same(symbol, "<<") || same(symbol, ">>")) {
        return same_width && wgsl_is_integer(wgsl_scalar_of(a)) &&
                       wgsl_converts(wgsl_scalar_of(b), wgsl_scalar(WGSL_U32))
                   ? a
                   : NULL;
    }
    const WgslType *scalar = wgsl_common_scalar(wgsl_scalar_of(a), wgsl_scalar_of(b));
    if (!scalar) {
        return NULL;
    }
    if (a->kind == WGSL_MATRIX || b->kind == WGSL_MATRIX) {
        return *symbol == '*'          ? matrix_product(module, a, b, scalar)
               : strchr("+-", *symbol) ? wgsl_common_scalar(a, b)
                                       : NULL;
    }
    uint64_t width = wgsl_width(wgsl_is_scalar(a) ? b : a);
    if (strchr("+-*/%", *symbol)) {
        return scalar->kind != WGSL_BOOL && (same_width || wgsl_is_scalar(a) || wgsl_is_scalar(b))
                   ? wgsl_vector(scalar, width)
                   : NULL;
    }
    if (!same_width) {
        return NULL;
    }
    if (strchr("<>=!", *symbol)) {
        return wgsl_vector(wgsl_scalar(WGSL_BOOL), width);
    }
    if (symbol[1]) {
        return scalar->kind == WGSL_BOOL && width == 1 ? scalar : NULL;
    }
    return wgsl_is_float(scalar) ? NULL : wgsl_vector(scalar, width);
}

const WgslType *wgsl_check_operator(Module *module, const Node *node, const Node *left, const Node *right) {
    const WgslType *a = left->type;
    const WgslType *b = right->type;
    const WgslType *result = a && b ? operator_result(module, node->text, a, b) : NULL;
    if (result || !a || !b) {
        return result;
    }
    diag_error(module->diags, node->name_at, "`%s` cannot combine `%s` with `%s`", node->text,
               shown(module, a), shown(module, b));
    const WgslType *wanted = wgsl_is_float(wgsl_scalar_of(b)) ? b : a;
    if (a->kind == WGSL_ATOMIC || b->kind == WGSL_ATOMIC) {
        diag_mend(module->diags,
                  "reach an atomic with `atomicLoad(&a)`, `atomicAdd(&a, value)` and the like");
    } else if (wgsl_among(node->text, "<< >>")) {
        diag_mend(module->diags, "shift an integer by a `u32`, or a vector by a vector of them");
    } else if (is_operand(a) && is_operand(b) && !wgsl_common_scalar(wgsl_scalar_of(a), wgsl_scalar_of(b))) {
        diag_mend(module->diags, "WGSL never converts by itself: put `%s(...)` round the %s side",
                  shown(module, wgsl_with_scalar(module->arena, wanted == a ? b : a, wgsl_scalar_of(wanted))),
                  wanted == a ? "right" : "left");
    }
    return NULL;
}

static void check_name(Module *module, Node *node) {
    const Node *declaration = node->declaration;
    if (declaration ? declaration->kind > NODE_PARAMETER : node->name->predeclared != NULL) {
        diag_error(module->diags, node->at, "`%s` is a type or function, not a value", node->text);
    } else if (declaration && node->kid[0]) {
        diag_error(module->diags, node->at, "this `<` and a later `>` read as template arguments");
        diag_mend(module->diags, "put parentheses round the comparison");
    } else if (declaration) {
        node->type = declaration->type;
        node->is_constant = declaration->kind == NODE_CONST || declaration->kind == NODE_OVERRIDE;
        node->is_reference = declaration->kind == NODE_VAR && !wgsl_is(node->type, WGSL_HANDLE);
    } else {
        node->is_constant = true; // it has been reported as undeclared, and should cause nothing more
    }
}

static void check_unary(Module *module, Node *node) {
    const Node *operand = node->kid[0];
    const WgslType *type = operand->type;
    const WgslType *scalar = wgsl_scalar_of(type);
    bool fits = true;
    if (*node->text == '&') {
        Node *root = wgsl_root(operand);
        if (root) {
            root->count++;
        }
        fits = operand->is_reference;
        node->type = wgsl_pointer(module->arena, type);
    } else if (*node->text == '*') {
        fits = wgsl_is(type, WGSL_POINTER);
        node->type = fits ? type->element : NULL;
        node->is_reference = true;
    } else {
        fits = *node->text == '!'   ? wgsl_is(scalar, WGSL_BOOL)
               : *node->text == '~' ? wgsl_is_integer(scalar)
                                    : !wgsl_is(scalar, WGSL_U32) && !wgsl_is(scalar, WGSL_BOOL);
        node->type = type;
    }
    if (type && !fits) {
        diag_error(module->diags, node->at, "`%s` does not apply to a value of type `%s`", node->text,
                   shown(module, type));
        if (*node->text == '&') {
            diag_mend(module->diags, "only a `var` has an address");
        } else if (*node->text == '*' && wgsl_is_scalar(type)) {
            diag_mend(module->diags, "WGSL has no `a ** b`: write `pow(a, b)`, or `a * a`");
        }
    }
}

// The type that is indexed or has members, seen through a pointer.
static const WgslType *base_type(Node *node) {
    const Node *base = node->kid[0];
    bool is_pointer = wgsl_is(base->type, WGSL_POINTER);
    node->is_reference = base->is_reference || is_pointer;
    return is_pointer ? base->type->element : base->type;
}

static void check_index(Module *module, Node *node) {
    const WgslType *base = base_type(node);
    const Node *index = node->kid[1];
    if (index->type && !wgsl_is_integer(index->type)) {
        diag_error(module->diags, index->at, "an index must be `i32` or `u32`, but this is `%s`",
                   shown(module, index->type));
        diag_mend(module->diags, "convert it with `u32(...)`");
    } else if (base && base->kind != WGSL_ARRAY && base->kind != WGSL_VECTOR && base->kind != WGSL_MATRIX) {
        diag_error(module->diags, node->at, "a value of type `%s` cannot be indexed", shown(module, base));
        const Node *root = node->kid[0]->declaration;
        if (root && root->is_supplied && root->kind == NODE_VAR) {
            diag_mend(module->diags, "`%s` holds one value, so leave out the index", root->name->text);
        }
    } else if (base) {
        node->type = base->element;
        if (index->is_constant && index->value &&
            (index->value->integer < 0 || (base->count && (uint64_t)index->value->integer >= base->count))) {
            diag_error(module->diags, index->at, "index %lld is outside `%s`",
                       (long long)index->value->integer, shown(module, base));
        }
    }
}

static void check_member(Module *module, Node *node) {
    const WgslType *base = base_type(node);
    const WgslMember *member = wgsl_member(base, node->text);
    if (!base || member) {
        node->type = member ? member->type : NULL;
        return;
    }
    size_t length = strlen(node->text);
    if (base->kind == WGSL_VECTOR && length <= 4) {
        char letters[5] = {0};
        memcpy(letters, strchr("rgba", node->text[0]) ? "rgba" : "xyzw", (size_t)base->count);
        if (strspn(node->text, letters) == length) {
            node->type = wgsl_vector(base->element, length);
            node->is_reference &= length == 1;
            return;
        }
    }
    diag_error(module->diags, node->name_at, "`%s` has no %s `%s`", shown(module, base),
               base->kind == WGSL_VECTOR ? "component" : "field", node->text);
    Suggest suggest = {.wanted = node->text};
    for (size_t i = 0; base->members && i < base->count; i++) {
        suggest_offer(&suggest, base->members[i].name);
    }
    suggest_mend(&suggest, module->diags);
    if (base->kind == WGSL_ARRAY) {
        diag_mend(module->diags, "index the array first; its length is `arrayLength(&array)`");
    }
}

const WgslType *wgsl_check_expression(Module *module, Node *owner, Node *expression) {
    Node *node = expression;
    if (node->kind == NODE_STRING) {
        diag_error(module->diags, node->at, "text can stand only as the message of `print` or `assert`");
    }
    if (node->kind == NODE_LITERAL || node->kind == NODE_STRING || node->kind == NODE_TEXT) {
        return node->type;
    }
    if (node->kind == NODE_NAME) {
        check_name(module, node);
    } else if (node->kind == NODE_CALL) {
        wgsl_check_call(module, owner, node);
    } else {
        node->is_constant = true;
        for (size_t i = 0; i < (node->kind == NODE_BINARY || node->kind == NODE_INDEX ? 2 : 1); i++) {
            wgsl_check_expression(module, owner, node->kid[i]);
            node->is_constant &= node->kid[i]->is_constant;
            node->has_effects |= node->kid[i]->has_effects;
        }
        if (node->kind == NODE_UNARY) {
            check_unary(module, node);
        } else if (node->kind == NODE_INDEX) {
            check_index(module, node);
        } else if (node->kind == NODE_MEMBER) {
            check_member(module, node);
        } else {
            node->type = wgsl_check_operator(module, node, node->kid[0], node->kid[1]);
        }
    }
    if (!node->is_constant) {
        node->type = wgsl_concrete(module->arena, node->type);
    }
    node->value = wgsl_evaluate(module->arena, node);
    return node->type;
}
