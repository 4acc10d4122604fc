// Types names, unary operators, indices and members.
#include "wgsl/check/checker.h"

static void check_name(Module *module, Node *node) {
    const Node *declaration = node->declaration;
    if (declaration ? declaration->kind > NODE_PARAMETER : node->name->predeclared != NULL) {
        diag_error(module->diags, node->at, "`%s` is a type or function, not a value", node->text);
        diag_mend(module->diags, "to call it, write `%s(...)`", node->text);
    } else if (declaration && node->kid[1]) {
        diag_error(module->diags, node->at, "this `<` and a later `>` read as template arguments");
        diag_mend(module->diags, "put parentheses round the comparison");
    } else if (declaration) {
        node->type = declaration->type;
        node->value = node->type ? declaration->value : NULL;
        node->is_reference = declaration->kind == NODE_VAR && !wgsl_is(node->type, WGSL_HANDLE);
        // A `let` keeps an abstract type only when it is one of the schema's numbers.
        if (node->value && (declaration->kind < NODE_LET || wgsl_is_abstract(node->type))) {
            node->kind = NODE_LITERAL;
            node->provenance = declaration->provenance;
        } else if (declaration->undecided) {
            wgsl_defer(module, node);
        }
    }
}

static void check_address(Module *module, Node *node) {
    Node *operand = node->kid[0];
    bool is_part = operand->kind == NODE_INDEX || operand->kind == NODE_MEMBER;
    if (!operand->is_reference || (is_part && wgsl_is(operand->kid[0]->type, WGSL_VECTOR))) {
        diag_error(module->diags, node->at, "this has no address");
        diag_mend(module->diags, "only a `var`, an element of an array and a field of a struct have one");
        return;
    }
    node->type = wgsl_pointer(module->arena, wgsl_settle(module, operand));
}

// WGSL has no `-matrix`, but people write it, and it can only mean one thing.
static void multiply_by_minus_one(Module *module, Node *node) {
    static const Value minus_one = {.integer = -1, .real = -1};
    node->kind = NODE_BINARY;
    node->text = "*";
    node->kid[1] = wgsl_node(module->arena, NODE_LITERAL, node->at, NULL, NULL);
    node->kid[1]->type = wgsl_scalar_of(node->kid[0]->type);
    node->kid[1]->value = &minus_one;
}

static void check_unary(Module *module, Node *node) {
    Node *operand = node->kid[0];
    char symbol = *node->text;
    if (!operand->type || (symbol == '~' && !wgsl_require_integer(module, operand))) {
        return;
    }
    const WgslType *type = operand->type;
    const WgslType *scalar = wgsl_is_scalar(type) || type->kind == WGSL_VECTOR ? wgsl_scalar_of(type) : NULL;
    bool is_signed = scalar && scalar->kind != WGSL_U32 && scalar->kind != WGSL_BOOL;
    if (symbol == '&') {
        check_address(module, node);
    } else if (symbol == '*' && type->kind == WGSL_POINTER) {
        node->type = type->element;
        node->is_reference = true;
    } else if (symbol == '-' && type->kind == WGSL_MATRIX) {
        node->type = type;
        multiply_by_minus_one(module, node);
    } else if ((symbol == '-' && is_signed) || (symbol == '!' && wgsl_is(scalar, WGSL_BOOL)) ||
               (symbol == '~' && (wgsl_is_integer(scalar) || wgsl_is(scalar, WGSL_NUMBER)))) {
        node->type = type;
    } else {
        diag_error(module->diags, node->at, "`%s` does not apply to a value of type `%s`", node->text,
                   wgsl_shown(module, operand));
        if (symbol == '*' && scalar) {
            diag_mend(module->diags, "WGSL has no `a ** b`: write `pow(a, b)`, or `a * a`");
        } else if (symbol == '-' && scalar) {
            diag_mend(module->diags, "convert it first, with `%s(...)`",
                      wgsl_with_scalar(module->arena, type, wgsl_scalar(WGSL_I32))->name);
        } else if (symbol == '!' && scalar) {
            diag_mend(module->diags, "write `%s == 0`", wgsl_text_of(module, operand));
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

static bool check_subscript(Module *module, Node *index, const WgslType *base) {
    if (!wgsl_require_integer(module, index)) {
        return false;
    }
    if (!wgsl_is_integer(index->type) && index->type->kind != WGSL_NUMBER) {
        diag_error(module->diags, index->at, "an index must be `i32` or `u32`, but this is `%s`",
                   wgsl_shown(module, index));
        diag_mend(module->diags, "%s",
                  wgsl_is_scalar(index->type) ? "convert it with `u32(...)`" : "give one number");
        return false;
    }
    int64_t place = wgsl_is_constant(index) && !module->short_circuited ? index->value->integer : 0;
    if (place < 0 || (base->count && (uint64_t)place >= base->count)) {
        diag_error(module->diags, index->at, "index %lld is outside `%s`", (long long)place,
                   wgsl_concrete(module->arena, base)->name);
        diag_mend(module->diags, "indices count from 0, and stop one short of the length");
        return false;
    }
    return !wgsl_is_abstract(index->type) ||
           wgsl_coerce(module, index, wgsl_scalar(place > INT32_MAX ? WGSL_U32 : WGSL_I32));
}

static void check_index(Module *module, Node *node) {
    Node *whole = node->kid[0];
    const WgslType *base = base_type(node);
    if (base && base->kind != WGSL_ARRAY && base->kind != WGSL_VECTOR && base->kind != WGSL_MATRIX) {
        diag_error(module->diags, node->at, "a value of type `%s` cannot be indexed",
                   wgsl_concrete(module->arena, base)->name);
        if (base->kind == WGSL_HANDLE) {
            diag_mend(module->diags, "read a texture with `textureLoad(texture, place, 0)`");
        } else if (whole->declaration && whole->declaration->is_supplied && whole->kind == NODE_NAME) {
            diag_mend(module->diags, "`%s` holds one value, so leave out the index", whole->text);
        }
    } else if (base && wgsl_is_cell(node)) {
        node->type = wgsl_check_cell(module, node) ? base->element : NULL;
    } else if (base && check_subscript(module, node->kid[1], base)) {
        if (!wgsl_is_constant(node->kid[1]) && !wgsl_holds(base, WGSL_NUMBER)) {
            wgsl_settle(module, whole);
        }
        node->type = whole->type ? base_type(node)->element : NULL;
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
    diag_error(module->diags, node->name_at, "`%s` has no %s `%s`", wgsl_concrete(module->arena, base)->name,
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

static void check_binary(Module *module, Node *node) {
    const Node *left = node->kid[0];
    bool is_decided = wgsl_among(node->text, "&& ||") && wgsl_is_constant(left) &&
                      wgsl_is(left->type, WGSL_BOOL) && left->value->integer == (*node->text == '|');
    module->short_circuited += is_decided;
    wgsl_check_expression(module, node->kid[1]);
    module->short_circuited -= is_decided;
    node->type = wgsl_check_operator(module, node, node->kid[0], node->kid[1]);
    if (is_decided && node->type) {
        node->kid[1] = wgsl_copy(module->arena, left);
    }
}

const WgslType *wgsl_check_expression(Module *module, Node *expression) {
    Node *node = expression;
    if (node->is_checked || node->kind == NODE_LITERAL) {
        return node->type;
    }
    if (node->kind == NODE_STRING) {
        diag_error(module->diags, node->at, "text can stand only as the message of `print` or `assert`");
    } else if (node->kind == NODE_NAME) {
        check_name(module, node);
    } else if (node->kind == NODE_CALL || node->kind == NODE_CONSTRUCT) {
        wgsl_check_call(module, node, true);
    } else {
        wgsl_check_expression(module, node->kid[0]);
        if (node->kind == NODE_UNARY) {
            check_unary(module, node);
        } else if (node->kind == NODE_INDEX) {
            wgsl_check_expression(module, node->kid[1]);
            check_index(module, node);
        } else if (node->kind == NODE_MEMBER) {
            check_member(module, node);
        } else {
            check_binary(module, node);
        }
        wgsl_fold(module, node);
    }
    node->is_checked = true;
    return node->type;
}
