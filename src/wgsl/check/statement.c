// Types statements.
#include "wgsl/check/checker.h"

// Where a statement stands. Each is a bit.
enum { IN_LOOP = 1, IN_SWITCH = 2, IN_CONTINUING = 4 };

typedef struct Place {
    Module *module;
    Node *function; // or NULL
    unsigned within;
} Place;

static void check_list(Place place, Node **list);

static Place inside(Place place, unsigned added, unsigned removed) {
    place.within = (place.within & ~removed) | added;
    return place;
}

static bool repeats_a_letter(const char *letters) {
    return *letters && (strchr(letters + 1, *letters) || repeats_a_letter(letters + 1));
}

static bool is_assignable(const Node *target) {
    if (!wgsl_is_swizzle(target)) {
        return target->is_reference;
    }
    const Node *vector = target->kid[0];
    return (vector->is_reference || wgsl_is(vector->type, WGSL_POINTER)) && !repeats_a_letter(target->text);
}

// `declaration` is what the target starts with, or NULL.
static void report_unassignable(Module *module, const Node *target, const Node *declaration) {
    const char *name = declaration && declaration->name ? declaration->name->text : NULL;
    if (wgsl_is_swizzle(target) && repeats_a_letter(target->text)) {
        diag_error(module->diags, target->name_at, "`%s` would assign to a component twice", target->text);
    } else if (name && wgsl_is(target->type, WGSL_POINTER)) {
        diag_error(module->diags, target->at, "the pointer `%s` cannot be changed", name);
        diag_mend(module->diags, "to change what it points at, write `*%s`", name);
    } else if (name && declaration->kind == NODE_LET) {
        diag_error(module->diags, target->at, "`%s` is a `let`, so it cannot be changed", name);
        diag_mend(module->diags, "declare it with `var`");
    } else if (name) {
        diag_error(module->diags, target->at, "`%s` is a %s, so it cannot be changed", name,
                   declaration->kind == NODE_PARAMETER ? "parameter" : "constant");
        diag_mend(module->diags, "copy it into a `var`, and change that");
    } else {
        diag_error(module->diags, target->at, "this cannot be assigned to");
    }
}

static void report_uncopyable(Module *module, const Node *assignment) {
    const Node *target = assignment->kid[0];
    diag_error(module->diags, target->at, "a whole `%s` cannot be assigned to", target->type->name);
    if (target->type->kind == WGSL_ATOMIC) {
        diag_mend(module->diags, "write `%s(&%s, %s)`", *assignment->text ? "atomicAdd" : "atomicStore",
                  wgsl_text_of(module, target),
                  *assignment->text == '-' ? "..." : wgsl_text_of(module, assignment->kid[1]));
    } else {
        diag_mend(module->diags, "assign to its elements or fields one by one");
    }
}

static void check_assignment(Module *module, Node *node) {
    Node *target = node->kid[0];
    Node *value = node->kid[1];
    const Node *base = target;
    while (base && (base->kind == NODE_INDEX || base->kind == NODE_MEMBER)) {
        base = base->kid[0];
    }
    const Node *declaration = base ? base->declaration : NULL;
    bool is_step = value->kind == NODE_LITERAL && value->text && wgsl_among(value->text, "++ --");
    if (target && wgsl_check_expression(module, target) && is_step && target->undecided) {
        wgsl_require_integer(module, target);
    }
    wgsl_check_expression(module, value);
    if (!target) {
        wgsl_settle(module, value);
    } else if (target->type && !is_assignable(target)) {
        report_unassignable(module, target, declaration);
    } else if (target->type && !wgsl_is_constructible(target->type)) {
        report_uncopyable(module, node);
    } else if (*node->text) {
        Node result = {
            .kind = NODE_BINARY, .at = value->at, .type = wgsl_check_operator(module, node, target, value)};
        result.undecided = target->undecided;
        wgsl_expect_type(module, &result, target->type, "the assignment to", wgsl_text_of(module, target));
    } else {
        const WgslType *both = target->undecided ? wgsl_common_type(target->type, value->type) : NULL;
        wgsl_coerce(module, target, both ? both : target->type);
        wgsl_expect_type(module, value, target->type, "the assignment to", wgsl_text_of(module, target));
    }
    if (target && target->undecided) {
        wgsl_defer(module, node);
    }
}

static void check_condition(Module *module, Node *condition, const char *keyword) {
    if (condition) {
        wgsl_check_expression(module, condition);
        wgsl_expect_type(module, condition, wgsl_scalar(WGSL_BOOL), "the condition of", keyword);
    }
}

static void check_return(Place place, Node *node) {
    Module *module = place.module;
    const Node *function = place.function;
    if (node->kid[0]) {
        wgsl_check_expression(module, node->kid[0]);
    }
    if (!function) {
        return;
    }
    const char *name = function->name->text;
    if (node->kid[0] && function->kid[KID_TYPE]) {
        wgsl_expect_type(module, node->kid[0], function->type, "the result of", name);
    } else if (node->kid[0] && node->kid[0]->type) {
        diag_error(module->diags, node->at, "`%s` has no `-> type`, so it cannot return a value", name);
        diag_mend(module->diags, "add `-> %s` after its parameters", wgsl_shown(module, node->kid[0]));
    } else if (function->kid[KID_TYPE]) {
        diag_error(module->diags, node->at, "`%s` must return a value", name);
    }
}

// The integer type that the selector and all the cases convert to.
static const WgslType *selector_type(Module *module, const Node *node) {
    const WgslType *type = wgsl_check_expression(module, node->kid[0]);
    EACH (clause, node->kid[1]) {
        EACH (value, clause->kid[0]) {
            const WgslType *own = value->kind == NODE_DEFAULT ? NULL : wgsl_check_expression(module, value);
            type = wgsl_is_abstract(type) && wgsl_is(own, WGSL_U32) ? own : type;
        }
    }
    return wgsl_is(type, WGSL_U32) || !type ? type : wgsl_scalar(WGSL_I32);
}

static void check_case_value(Module *module, Node *value, const WgslType *type, Map *seen) {
    bool is_default = value->kind == NODE_DEFAULT;
    if (!is_default && !wgsl_expect_type(module, value, type, "a case of this", "switch")) {
        return;
    }
    if (!is_default && !wgsl_is_constant(value)) {
        diag_error(module->diags, value->at, "a case must be a constant");
        diag_mend(module->diags, "declare it with `const`, or choose with `if`");
        return;
    }
    int64_t key = is_default ? INT64_MAX : value->value->integer;
    if (map_get(seen, &key, sizeof key)) {
        diag_error(module->diags, value->at, "this `switch` already has this case");
        diag_mend(module->diags, "keep one of them");
    }
    map_put(seen, &key, sizeof key, value);
}

static void check_switch(Place place, Node *node) {
    Module *module = place.module;
    const WgslType *type = selector_type(module, node);
    wgsl_expect_type(module, node->kid[0], type, "the selector of", "switch");
    Map seen = {.arena = module->arena};
    EACH (clause, node->kid[1]) {
        EACH (value, clause->kid[0]) {
            check_case_value(module, value, type, &seen);
        }
        check_list(inside(place, IN_SWITCH, 0), &clause->kid[1]);
    }
    if (!map_get(&seen, &(int64_t){INT64_MAX}, sizeof(int64_t))) {
        diag_error(module->diags, node->at, "this `switch` has no `default`");
        diag_mend(module->diags, "add `default: {}`");
    }
}

static void check_jump(Place place, const Node *node) {
    bool is_break = node->kind == NODE_BREAK;
    bool may_jump = place.within & (is_break ? IN_LOOP | IN_SWITCH : IN_LOOP);
    if (node->kind == NODE_BREAK_IF ? !(place.within & IN_CONTINUING) || node->next : !may_jump) {
        diag_error(place.module->diags, node->at, "%s",
                   node->kind == NODE_BREAK_IF ? "`break if` can only end a `continuing` block"
                                               : "this is not inside a loop");
        if (node->kind == NODE_BREAK_IF) {
            diag_mend(place.module->diags, "write `if (condition) { break; }`");
        }
    }
}

static void check_statement(Place place, Node *node) {
    Module *module = place.module;
    Place in_loop = inside(place, IN_LOOP, IN_CONTINUING);
    switch (node->kind) {
    case NODE_ASSIGN:
        check_assignment(module, node);
        break;
    case NODE_EVALUATE:
        if (!node->kid[0]->is_checked) {
            wgsl_check_call(module, node->kid[0], false);
        }
        break;
    case NODE_IF:
        check_condition(module, node->kid[0], "if");
        check_list(place, &node->kid[1]);
        check_list(place, &node->kid[2]);
        break;
    case NODE_SWITCH:
        check_switch(place, node);
        break;
    case NODE_FOR:
    case NODE_LOOP:
        check_list(in_loop, &node->kid[0]);
        check_condition(module, node->kid[1], node->kid[0] || node->kid[2] ? "for" : "while");
        check_list(place, &node->kid[2]);
        check_list(in_loop, &node->kid[3]);
        break;
    case NODE_BLOCK:
        check_list(place, &node->kid[0]);
        break;
    case NODE_CONTINUING:
        if (node->next || !(place.within & IN_LOOP)) {
            diag_error(module->diags, node->at, "`continuing` can only end a `loop`");
        }
        check_list(inside(place, IN_CONTINUING, IN_LOOP | IN_SWITCH), &node->kid[0]);
        break;
    case NODE_BREAK:
    case NODE_BREAK_IF:
    case NODE_CONTINUE:
        check_condition(module, node->kid[0], "break if");
        check_jump(place, node);
        break;
    case NODE_RETURN:
        check_return(place, node);
        break;
    case NODE_DISCARD:
        break;
    case NODE_CONST_ASSERT:
        wgsl_check_const_assert(module, node);
        break;
    default:
        wgsl_check_variable(module, node);
    }
}

// Every use of a constant has become a literal.
static bool is_spent(const Node *node) {
    return node->kind == NODE_CONST_ASSERT || node->kind == NODE_CONST || node->kind == NODE_OVERRIDE ||
           (node->kind == NODE_LET && node->value && wgsl_is_abstract(node->type));
}

static void check_list(Place place, Node **list) {
    while (*list) {
        Node *node = *list;
        if (!node->is_checked) {
            check_statement(place, node);
            node->is_checked = true;
        }
        *list = is_spent(node) ? node->next : node;
        list = is_spent(node) ? list : &node->next;
    }
}

void wgsl_check_statements(Module *module, Node *owner, Node **list) {
    check_list((Place){module, owner, owner ? 0 : IN_LOOP}, list);
}
