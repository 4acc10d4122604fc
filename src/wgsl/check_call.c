// Types calls: of declared functions, of constructors and of built-in functions.
#include "wgsl/module.h"
#include "wgsl/predeclared.h"

static bool has_arguments(Module *module, const Node *call, size_t fewest, size_t most) {
    size_t count = wgsl_count(call->kid[1]);
    if (count >= fewest && count <= most) {
        return true;
    }
    const char *range = fewest == most ? "" : arena_format(module->arena, "%zu to ", fewest);
    return diag_error(module->diags, call->at, "`%s` takes %s%zu argument%s, not %zu", call->kid[0]->text,
                      range, most, most == 1 ? "" : "s", count);
}

static void check_function_call(Module *module, Node *owner, Node *call, const Node *function) {
    size_t count = wgsl_count(function->kid[KID_LIST]);
    call->type = function->type;
    call->is_constant = false;
    call->has_effects |= function->has_effects;
    if (!has_arguments(module, call, count, count)) {
        wgsl_mend_with_signatures(module, function);
        return;
    }
    const Node *parameter = function->kid[KID_LIST];
    EACH (argument, call->kid[1]) {
        // A supplied writer takes its colour with or without alpha.
        if (function->is_supplied && wgsl_width(parameter->type) == 4 && wgsl_width(argument->type) == 3) {
            wgsl_replace(argument, wgsl_text(module->arena, argument->at, "vec4f($0, 1.0)",
                                             wgsl_copy(module->arena, argument), NULL));
        }
        wgsl_expect_type(module, argument, parameter->type, "parameter", parameter->name->text);
        Node *root = parameter->is_written ? wgsl_root(argument) : NULL;
        if (root) {
            root->is_written |= !root->global;
            wgsl_note_write(module, owner, argument);
        }
        parameter = parameter->next;
    }
}

// The scalar that the first `count` arguments share. NULL if one is unknown or, after an error, if there is
// none.
static const WgslType *shared_scalar(Module *module, const Node *call, size_t count) {
    const WgslType *scalar = wgsl_scalar(WGSL_ABSTRACT_INT);
    for (const Node *argument = call->kid[1]; argument && scalar && count--; argument = argument->next) {
        const WgslType *own = wgsl_scalar_of(argument->type);
        const WgslType *both = argument == call->kid[1] ? own : wgsl_common_scalar(scalar, own);
        if (own && !both) {
            const WgslType *wanted =
                wgsl_is_scalar(own) ? wgsl_with_scalar(module->arena, argument->type, scalar) : scalar;
            wgsl_expect_type(module, argument, wanted, "this call of", call->kid[0]->text);
        }
        scalar = both;
    }
    return scalar;
}

// The type that `vec3(...)`, `mat2x2(...)` or `array(...)` takes from its arguments.
static const WgslType *inferred_type(Module *module, const Node *call) {
    const char *name = call->kid[0]->text;
    const Node *first = call->kid[1];
    const WgslType *scalar = shared_scalar(module, call, SIZE_MAX);
    if (*name == 'v') {
        return wgsl_vector(scalar, (uint64_t)(name[3] - '0'));
    }
    if (*name == 'a') {
        return first && scalar
                   ? wgsl_array(module->arena, wgsl_with_scalar(module->arena, first->type, scalar),
                                wgsl_count(first))
                   : NULL;
    }
    scalar = wgsl_common_scalar(scalar, wgsl_scalar(WGSL_ABSTRACT_FLOAT));
    return wgsl_matrix(module->arena, wgsl_vector(scalar, (uint64_t)(name[5] - '0')),
                       (uint64_t)(name[3] - '0'));
}

static void check_vector_parts(Module *module, const Node *call) {
    const WgslType *type = call->type;
    const Node *first = call->kid[1];
    uint64_t components = 0;
    EACH (argument, call->kid[1]) {
        if (!argument->type) {
            return;
        }
        components += wgsl_width(argument->type);
        if (first->next || wgsl_is_scalar(argument->type)) {
            wgsl_expect_type(module, argument, wgsl_vector(type->element, wgsl_width(argument->type)),
                             "this part of", call->kid[0]->text);
        }
    }
    if (components > 1 && components != type->count) {
        diag_error(module->diags, call->at, "`%s` takes %u components, not %u", call->kid[0]->text,
                   (unsigned)type->count, (unsigned)components);
    }
}

static void check_constructor(Module *module, Node *call) {
    Node *name = call->kid[0];
    size_t length = strlen(name->text);
    bool is_inferred = !name->declaration && !name->kid[0] &&
                       (same(name->text, "array") || (*name->text == 'v' && length == 4) ||
                        (*name->text == 'm' && length == 6));
    const WgslType *type = call->type =
        is_inferred ? inferred_type(module, call) : wgsl_check_type(module, name);
    if (!type || !call->kid[1]) {
        return;
    }
    if (type->kind == WGSL_VECTOR) {
        check_vector_parts(module, call);
    } else if (wgsl_is_scalar(type)) {
        if (has_arguments(module, call, 1, 1) && !wgsl_is_scalar(call->kid[1]->type)) {
            wgsl_expect_type(module, call->kid[1], type, "the conversion", name->text);
        }
    } else if ((type->kind == WGSL_STRUCT || type->kind == WGSL_ARRAY) &&
               has_arguments(module, call, (size_t)type->count, (size_t)type->count)) {
        const WgslMember *member = type->members;
        EACH (argument, call->kid[1]) {
            wgsl_expect_type(module, argument, member ? member->type : type->element,
                             member ? "field" : "an element of", member ? member->name : type->name);
            member = member ? member + 1 : NULL;
        }
    }
}

// The type that the first `count` arguments all convert to.
static const WgslType *shared_type(Module *module, const Node *call, size_t count, bool floats) {
    const Node *first = call->kid[1];
    const WgslType *scalar = shared_scalar(module, call, count);
    if (!scalar) {
        return NULL;
    }
    if (floats && !wgsl_is_float(scalar)) {
        scalar = wgsl_scalar(wgsl_is(scalar, WGSL_ABSTRACT_INT) ? WGSL_ABSTRACT_FLOAT : WGSL_F32);
    }
    uint64_t width = 1;
    size_t left = count;
    for (const Node *argument = first; argument && left--; argument = argument->next) {
        width = width > 1 ? width : wgsl_width(argument->type);
    }
    const WgslType *type = wgsl_vector(scalar, width);
    for (const Node *argument = first; argument && count--; argument = argument->next) {
        if (!wgsl_expect_type(module, argument, type, "this call of", call->kid[0]->text)) {
            return NULL;
        }
    }
    return type;
}

static const WgslType *pair(Module *module, const char *first, const WgslType *first_type, const char *second,
                            const WgslType *second_type) {
    WgslMember members[] = {{.name = first, .type = first_type}, {.name = second, .type = second_type}};
    return wgsl_struct(module->arena, arena_format(module->arena, "{%s, %s}", first, second), members, 2);
}

static const WgslType *texture_result(const Node *call, Rule rule) {
    // textureGather names a component before its texture.
    const Node *first = call->kid[1];
    const Node *argument = first && wgsl_is_integer(first->type) ? first->next : first;
    const WgslType *texture = argument ? argument->type : NULL;
    if (!wgsl_is(texture, WGSL_HANDLE)) {
        return NULL;
    }
    if (rule == RULE_DIMENSIONS) {
        return wgsl_vector(wgsl_scalar(WGSL_U32), strstr(texture->name, "_1d")   ? 1
                                                  : strstr(texture->name, "_3d") ? 3
                                                                                 : 2);
    }
    return wgsl_vector(texture->element,
                       strstr(texture->name, "depth") && !strstr(call->kid[0]->text, "Gather") ? 1 : 4);
}

static const WgslType *builtin_result(Module *module, Node *call, const Predeclared *builtin) {
    const WgslType *first = call->kid[1] ? call->kid[1]->type : NULL;
    const WgslType *pointee = wgsl_is(first, WGSL_POINTER) ? first->element : NULL;
    switch (builtin->rule) {
    case RULE_FLOATS:
    case RULE_NUMBERS:
        return shared_type(module, call, SIZE_MAX, builtin->rule == RULE_FLOATS);
    case RULE_LENGTH:
    case RULE_DOT:
        return wgsl_scalar_of(shared_type(module, call, SIZE_MAX, builtin->rule == RULE_LENGTH));
    case RULE_BLEND: {
        const WgslType *ends = shared_type(module, call, 2, true);
        return wgsl_vector(wgsl_common_scalar(wgsl_scalar_of(ends), shared_scalar(module, call, 3)),
                           wgsl_width(ends));
    }
    case RULE_SELECT:
    case RULE_INSERT:
        return shared_type(module, call, 2, false);
    case RULE_FIRST:
        return same(call->kid[0]->text, "ldexp") ? shared_type(module, call, 1, true)
                                                 : wgsl_concrete(module->arena, first);
    case RULE_ELEMENT:
        return wgsl_scalar_of(first);
    case RULE_POINTEE:
        return wgsl_is(pointee, WGSL_ATOMIC) ? pointee->element : pointee;
    case RULE_EXCHANGE:
        return pair(module, "old_value", wgsl_scalar_of(pointee), "exchanged", wgsl_scalar(WGSL_BOOL));
    case RULE_SPLIT:
        first = shared_type(module, call, 1, true);
        first = call->is_constant ? first : wgsl_concrete(module->arena, first);
        return same(call->kid[0]->text, "modf") ? pair(module, "fract", first, "whole", first)
                                                : pair(module, "fract", first, "exp",
                                                       wgsl_vector(wgsl_scalar(WGSL_I32), wgsl_width(first)));
    case RULE_TRANSPOSE:
        return wgsl_is(first, WGSL_MATRIX)
                   ? wgsl_matrix(module->arena, wgsl_vector(wgsl_scalar_of(first), first->count),
                                 first->element->count)
                   : NULL;
    case RULE_BITCAST:
        return call->kid[0]->kid[0] ? wgsl_check_type(module, call->kid[0]->kid[0]) : NULL;
    case RULE_TEXEL:
    case RULE_DIMENSIONS:
        return texture_result(call, builtin->rule);
    case RULE_FIXED:
        return wgsl_vector(wgsl_scalar(builtin->scalar), builtin->width);
    default:
        return NULL;
    }
}

static void check_atomic_arguments(Module *module, const Node *call) {
    const Node *first = call->kid[1];
    const WgslType *atomic = wgsl_is(first->type, WGSL_POINTER) ? first->type->element : NULL;
    if (wgsl_is(atomic, WGSL_ATOMIC)) {
        EACH (value, first->next) {
            wgsl_expect_type(module, value, atomic->element, "this call of", call->kid[0]->text);
        }
    } else if (first->type) {
        diag_error(module->diags, first->at, "`%s` needs a pointer to an atomic, but this is `%s`",
                   call->kid[0]->text, first->type->name);
        diag_mend(module->diags, "%s",
                  first->type->kind == WGSL_ATOMIC
                      ? "put `&` before it"
                      : "declare it, or give its resource the format, `atomic<u32>` or `atomic<i32>`");
    }
}

static void check_builtin_call(Module *module, Node *owner, Node *call, const Predeclared *builtin) {
    call->is_constant &= !(builtin->flags & BUILTIN_RUNTIME);
    call->has_effects |=
        builtin->rule == RULE_LOG || (builtin->flags & (BUILTIN_WRITES | BUILTIN_BARRIER | BUILTIN_SUBGROUP));
    if (!has_arguments(module, call, builtin->fewest, builtin->most) || !wgsl_check_arguments(module, call)) {
        return;
    }
    if (builtin->flags & BUILTIN_ATOMIC) {
        check_atomic_arguments(module, call);
    }
    if (builtin->flags & BUILTIN_WRITES) {
        wgsl_note_write(module, owner, call->kid[1]);
    }
    call->type = builtin_result(module, call, builtin);
}

void wgsl_check_call(Module *module, Node *owner, Node *call) {
    const Predeclared *builtin = wgsl_called_builtin(call);
    const Node *callee = call->kid[0]->declaration;
    call->is_constant = true;
    EACH (argument, call->kid[1]) {
        if (argument->kind != NODE_STRING || !builtin || builtin->rule != RULE_LOG) {
            wgsl_check_expression(module, owner, argument);
        }
        call->is_constant &= argument->is_constant;
        call->has_effects |= argument->has_effects;
    }
    if (builtin) {
        check_builtin_call(module, owner, call, builtin);
    } else if (callee && callee->kind == NODE_FUNCTION) {
        callee = callee->global->is_overloaded ? wgsl_choose_overload(module, owner, call) : callee;
        if (callee) {
            check_function_call(module, owner, call, callee);
        }
    } else if (callee && callee->kind <= NODE_PARAMETER) {
        diag_error(module->diags, call->kid[0]->at, "`%s` is a value here, so it cannot be called",
                   call->kid[0]->text);
        if (callee->name->predeclared) {
            diag_mend(module->diags, "rename the declaration that hides WGSL's `%s`", callee->name->text);
        }
    } else if (callee || call->kid[0]->name->predeclared) {
        check_constructor(module, call);
    }
    if (owner) {
        owner->has_effects |= call->has_effects;
    }
}
