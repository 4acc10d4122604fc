// Types declarations and statements.
#include "wgsl/module.h"
#include "wgsl/predeclared.h"

// What `break` and `continue` can reach.
enum { IN_LOOP = 1, IN_SWITCH = 2 };
enum { MAX_WORKGROUP_SIDE = 1024 };

static void check_statements(Module *module, Node *owner, Node *list, unsigned within);

static void check_attributes(Module *module, const Node *node) {
    EACH (attribute, node->kid[KID_ATTRIBUTES]) {
        if (!wgsl_among(attribute->text,
                        "align binding blend_src builtin compute fragment group id interpolate invariant "
                        "location must_use size vertex workgroup_size")) {
            diag_error(module->diags, attribute->at, "WGSL has no attribute `@%s`", attribute->text);
        }
        EACH (argument, wgsl_among(attribute->text, "builtin interpolate") ? NULL : attribute->kid[0]) {
            wgsl_check_expression(module, NULL, argument);
        }
    }
}

static void check_variable(Module *module, Node *owner, Node *node) {
    Node *value = node->kid[KID_VALUE];
    check_attributes(module, node);
    node->type = node->kid[KID_TYPE] ? wgsl_check_type(module, node->kid[KID_TYPE]) : NULL;
    if (!value) {
        return;
    }
    const WgslType *type = wgsl_check_expression(module, owner, value);
    if (!node->kid[KID_TYPE]) {
        node->type = node->kind == NODE_CONST ? type : wgsl_concrete(module->arena, type);
    }
    bool fits = wgsl_expect_type(module, value, node->type, "the declaration of", node->name->text);
    if (fits && node->kind != NODE_VAR) {
        node->value = wgsl_convert(module->arena, value->value, type, node->type);
    }
    if (node->kind == NODE_LET && !value->is_reference && (!type || type->kind == WGSL_POINTER)) {
        node->declaration = wgsl_root(value);
    }
    if (type && !value->is_constant && (node->kind == NODE_CONST || node->global)) {
        diag_error(module->diags, value->at, "`%s` needs a value that is known before the shader runs",
                   node->name->text);
        diag_mend(module->diags, "declare it with `let`, inside a function");
    }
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

static void report_unassignable(Module *module, const Node *target) {
    const Node *base = target;
    while (base->kind == NODE_INDEX || base->kind == NODE_MEMBER) {
        base = base->kid[0];
    }
    const Node *declaration = base->declaration;
    if (wgsl_is_swizzle(target) && repeats_a_letter(target->text)) {
        diag_error(module->diags, target->name_at, "`%s` would assign to a component twice", target->text);
    } else if (declaration && wgsl_is(target->type, WGSL_POINTER)) {
        diag_error(module->diags, target->at, "the pointer `%s` cannot be changed", base->text);
        diag_mend(module->diags, "to change what it points at, write `*%s`", base->text);
    } else if (declaration) {
        const char *what = declaration->kind == NODE_LET         ? "a `let`"
                           : declaration->kind == NODE_PARAMETER ? "a parameter"
                                                                 : "a constant";
        diag_error(module->diags, target->at, "`%s` is %s, so it cannot be changed", base->text, what);
        diag_mend(module->diags, "%s",
                  declaration->kind == NODE_LET ? "declare it with `var`"
                                                : "copy it into a `var`, and change that");
    } else {
        diag_error(module->diags, target->at, "this cannot be assigned to");
    }
}

static void check_assignment(Module *module, Node *owner, Node *node) {
    Node *target = node->kid[0];
    Node *value = node->kid[1];
    if (target) {
        wgsl_check_expression(module, owner, target);
    }
    wgsl_check_expression(module, owner, value);
    if (!target) {
        return;
    }
    if (target->type && !is_assignable(target)) {
        report_unassignable(module, target);
        return;
    }
    Node *root = wgsl_root(target);
    if (root) {
        root->count++;
    }
    wgsl_note_write(module, owner, target);
    Node result = {.at = value->at,
                   .type = *node->text ? wgsl_check_operator(module, node, target, value) : value->type};
    wgsl_expect_type(module, &result, target->type, "the assignment to", root ? root->name->text : "this");
}

static void check_condition(Module *module, Node *owner, Node *condition, const char *keyword) {
    if (condition) {
        wgsl_check_expression(module, owner, condition);
        wgsl_expect_type(module, condition, wgsl_scalar(WGSL_BOOL), "the condition of", keyword);
    }
}

static void check_return(Module *module, Node *owner, Node *node) {
    if (node->kid[0]) {
        wgsl_check_expression(module, owner, node->kid[0]);
        wgsl_expect_type(module, node->kid[0], owner->type, "the result of", owner->name->text);
    }
    if (!node->kid[0] != !owner->kid[KID_TYPE]) {
        diag_error(module->diags, node->at,
                   node->kid[0] ? "`%s` has no `-> type`, so it cannot return a value"
                                : "`%s` must return a value",
                   owner->name->text);
    }
}

static void check_switch(Module *module, Node *owner, Node *node, unsigned within) {
    const WgslType *selector = wgsl_check_expression(module, owner, node->kid[0]);
    if (selector && !wgsl_is_integer(selector)) {
        wgsl_expect_type(module, node->kid[0], wgsl_scalar(WGSL_I32), "the selector of", "switch");
    }
    bool has_default = false;
    EACH (clause, node->kid[1]) {
        EACH (value, clause->kid[0]) {
            has_default |= value->kind == NODE_TEXT;
            wgsl_check_expression(module, owner, value);
            if (wgsl_is(selector, WGSL_I32) || wgsl_is(selector, WGSL_U32)) {
                wgsl_expect_type(module, value, selector, "a case of this", "switch");
            }
        }
        check_statements(module, owner, clause->kid[1], within | IN_SWITCH);
    }
    if (!has_default) {
        diag_error(module->diags, node->at, "this `switch` has no `default`");
        diag_mend(module->diags, "add `default: {}`");
    }
}

static void check_statement(Module *module, Node *owner, Node *node, unsigned within) {
    switch (node->kind) {
    case NODE_ASSIGN:
        check_assignment(module, owner, node);
        break;
    case NODE_EVALUATE:
        wgsl_check_expression(module, owner, node->kid[0]);
        break;
    case NODE_IF:
        check_condition(module, owner, node->kid[0], "if");
        check_statements(module, owner, node->kid[1], within);
        check_statements(module, owner, node->kid[2], within);
        break;
    case NODE_SWITCH:
        check_switch(module, owner, node, within);
        break;
    case NODE_FOR:
    case NODE_LOOP:
        owner->has_effects = true; // it might never end
        check_statements(module, owner, node->kid[0], within | IN_LOOP);
        check_condition(module, owner, node->kid[1], node->kid[0] ? "for" : "while");
        check_statements(module, owner, node->kid[2], within);
        check_statements(module, owner, node->kid[3], within | IN_LOOP);
        break;
    case NODE_BLOCK:
    case NODE_CONTINUING:
        check_statements(module, owner, node->kid[0], within);
        break;
    case NODE_BREAK:
    case NODE_BREAK_IF:
    case NODE_CONTINUE:
        check_condition(module, owner, node->kid[0], "break if");
        if (!(node->kind == NODE_BREAK ? within : within & IN_LOOP)) {
            diag_error(module->diags, node->at, "this is not inside a loop");
        }
        break;
    case NODE_RETURN:
        check_return(module, owner, node);
        break;
    case NODE_DISCARD:
        owner->has_effects = true;
        break;
    case NODE_CONST_ASSERT:
        check_condition(module, owner, node->kid[0], "const_assert");
        if (node->kid[0]->value && !node->kid[0]->value->integer) {
            diag_error(module->diags, node->kid[0]->at, "this `const_assert` is false");
        }
        break;
    default:
        check_variable(module, owner, node);
    }
}

static void check_statements(Module *module, Node *owner, Node *list, unsigned within) {
    EACH (node, list) {
        check_statement(module, owner, node, within);
    }
}

static uint64_t layout_attribute(Module *module, const Node *field, const char *name) {
    const Node *attribute = wgsl_attribute(field, name);
    int64_t bytes = attribute ? wgsl_natural(attribute->kid[0]) : 0;
    if (attribute && (bytes < 1 || bytes > INT32_MAX || (*name == 'a' && (bytes & (bytes - 1))))) {
        diag_error(module->diags, attribute->at, "`@%s` needs a constant %s", name,
                   *name == 'a' ? "power of two" : "number of bytes");
        return 0;
    }
    return (uint64_t)bytes;
}

static void check_struct(Module *module, Node *node) {
    LIST(WgslMember) members = {0};
    Map seen = {.arena = module->arena};
    bool is_known = true;
    EACH (field, node->kid[KID_LIST]) {
        check_variable(module, node, field);
        is_known &= field->type != NULL;
        if (map_get(&seen, field->text, strlen(field->text))) {
            diag_error(module->diags, field->name_at, "`%s` already has a field `%s`", node->name->text,
                       field->text);
        }
        map_put(&seen, field->text, strlen(field->text), field);
        WgslMember member = {.name = field->text,
                             .type = field->type,
                             .at = field->name_at,
                             .size = layout_attribute(module, field, "size"),
                             .align = layout_attribute(module, field, "align")};
        LIST_ADD(module->arena, members, member);
    }
    WgslType *type = wgsl_struct(module->arena, node->name->text, members.items, members.count);
    if (type) {
        type->spelling = node->text;
    } else if (is_known) {
        wgsl_report_too_large(module, node->name_at);
    }
    node->type = type;
}

static void check_function(Module *module, Node *node) {
    wgsl_forget_overloads(node);
    check_attributes(module, node);
    EACH (parameter, node->kid[KID_LIST]) {
        check_variable(module, node, parameter);
    }
    if (node->kid[KID_TYPE]) {
        check_variable(module, node, node->kid[KID_TYPE]);
        node->type = node->kid[KID_TYPE]->type;
    }
    check_statements(module, node, node->kid[KID_VALUE], 0);
}

bool wgsl_workgroup_size(Module *module, uint32_t size[3]) {
    const Node *entry = module->entry[STAGE_COMPUTE];
    Node *argument = entry ? wgsl_attribute(entry, "workgroup_size")->kid[0] : NULL;
    for (size_t axis = 0; axis < 3; axis++) {
        if (argument) {
            wgsl_check_expression(module, NULL, argument);
        }
        if (argument && !argument->type && module->diags->error_count) {
            return false;
        }
        int64_t count = argument ? wgsl_natural(argument) : 1;
        if (count < 1 || count > MAX_WORKGROUP_SIDE) {
            return diag_error(module->diags, argument->at,
                              "a workgroup's size must be a constant whole number from 1 to %d",
                              MAX_WORKGROUP_SIDE);
        }
        size[axis] = (uint32_t)count;
        argument = argument ? argument->next : NULL;
    }
    return true;
}

void wgsl_check_global(Module *module, Node *global) {
    uint32_t size[3] = {0};
    if (global == module->size_constant && wgsl_workgroup_size(module, size)) {
        Value *count = ARENA_NEW(module->arena, Value);
        count->integer = (int64_t)size[0] * size[1] * size[2];
        count->real = (double)count->integer;
        global->kid[KID_VALUE]->value = count;
        global->kid[KID_VALUE]->text = arena_format(module->arena, "%uu", (unsigned)count->integer);
    }
    if (global->kind == NODE_STRUCT) {
        check_struct(module, global);
    } else if (global->kind == NODE_FUNCTION) {
        check_function(module, global);
    } else {
        check_statement(module, global, global, 0);
    }
}
