// Some variables cannot be declared with their own type. Each gets a substitute, and is converted at each
// use:
//
//   - WGSL wants a uniform's arrays and inner structs on 16-byte boundaries, so they are padded.
//   - Through wgpu-native on NVIDIA, bools in workgroup memory read back wrongly, so they become u32.
//   - WGSL has no atomics in a read-only buffer, so they become plain integers.
#include "wgsl/repair/repair.h"

typedef enum Substitutening { TWIN_NONE, TWIN_PADDED, TWIN_WORDS, TWIN_PLAIN } Substitutening;

// An element of a padded array is a struct with this one member.
static const char slot_member[] = "orrery_value";

static bool is_slot(const WgslType *type) {
    return type->kind == WGSL_STRUCT && same(type->members->name, slot_member);
}

static bool needs_substitute(Module *module, const WgslType *type, Substitutening substitutening) {
    if (substitutening == TWIN_PADDED) {
        return wgsl_uniform_layout(module->arena, type) != type;
    }
    return substitutening == TWIN_WORDS ? wgsl_holds(type, WGSL_BOOL)
                                        : substitutening == TWIN_PLAIN && type->has_atomic;
}

static const WgslType *substitute_of(Module *module, const WgslType *type, Substitutening substitutening);

static const WgslType *new_substitute(Module *module, const WgslType *type, Substitutening substitutening) {
    Arena *arena = module->arena;
    if (type->kind == WGSL_ARRAY) {
        WgslMember slot = {
            .name = slot_member, .type = substitute_of(module, type->element, substitutening), .align = 16};
        slot.align = slot.type->align > slot.align ? slot.type->align : slot.align;
        return wgsl_array(arena,
                          substitutening == TWIN_PADDED
                              ? wgsl_struct(arena, wgsl_fresh_name(module, "slot"), &slot, 1)
                              : slot.type,
                          type->count);
    }
    if (type->kind != WGSL_STRUCT) {
        return substitutening == TWIN_PLAIN ? type->element
                                            : wgsl_vector(wgsl_scalar(WGSL_U32), wgsl_width(type));
    }
    const WgslType *placed = substitutening == TWIN_PADDED ? wgsl_uniform_layout(arena, type) : type;
    WgslMember *members = ARENA_ARRAY(arena, WgslMember, (size_t)type->count);
    for (size_t i = 0; i < type->count; i++) {
        members[i] = placed->members[i];
        members[i].type = substitute_of(module, type->members[i].type, substitutening);
    }
    return wgsl_struct(arena, wgsl_fresh_name(module, "substitute"), members, (size_t)type->count);
}

static const WgslType *substitute_of(Module *module, const WgslType *type, Substitutening substitutening) {
    if (!needs_substitute(module, type, substitutening)) {
        return type;
    }
    void **known = wgsl_helper(
        module, arena_format(module->arena, "substitute %d of %s", substitutening, type->spelling));
    *known = *known ? *known : (void *)new_substitute(module, type, substitutening);
    return *known;
}

static Node *converted(Builder builder, Node *value, const WgslType *to);

static Node *build_converter(Builder builder, const WgslType *from, const WgslType *to) {
    Node *given = wgsl_build_parameter(builder, from);
    Node *type = wgsl_type_node(builder, to);
    Node *body = NULL;
    if (to->kind == WGSL_ARRAY) {
        body = wgsl_statements(builder, "var result: $0; for (var i = 0u; i < $1; i++) {} return result;",
                               type, wgsl_u32(builder, to->count));
        Node *index = body->next->kid[0];
        Node *element = converted(builder, wgsl_expression(builder, "$0[$1]", given, index), to->element);
        body->next->kid[3]->kid[0] = wgsl_statements(builder, "$0[$1] = $2;", body, index, element);
    } else {
        Chain members = {0};
        for (size_t i = 0; i < to->count; i++) {
            wgsl_chain(&members, converted(builder, wgsl_build_member(builder, given, to->members[i].name),
                                           to->members[i].type));
        }
        body = wgsl_statements(builder, "return $0;", wgsl_build_call(builder, type, members.first));
    }
    return wgsl_build_function(builder, "convert", given, to, body);
}

// From a type to its substitute, or back.
static Node *converted(Builder builder, Node *value, const WgslType *to) {
    Module *module = builder.module;
    value = is_slot(value->type) ? wgsl_build_member(builder, value, slot_member) : value;
    if (same(value->type->spelling, to->spelling)) {
        return value;
    }
    if (to->kind != WGSL_ARRAY && to->kind != WGSL_STRUCT) {
        return wgsl_expression(builder, "$0($1)", wgsl_type_node(builder, to), value);
    }
    void **known =
        wgsl_helper(module, arena_format(module->arena, "%s to %s", value->type->spelling, to->spelling));
    *known = *known ? *known : build_converter(builder, value->type, to);
    return wgsl_expression(builder, "$0($1)", *known, value);
}

static bool is_place(const Node *node) {
    return node->kind == NODE_INDEX || node->kind == NODE_MEMBER || wgsl_is_address(node);
}

static bool leads_into_substitute(const Node *node) {
    while (node && is_place(node)) {
        node = node->kid[0];
    }
    return node && node->kind == NODE_NAME && node->declaration->global &&
           node->type != node->declaration->type;
}

static void rewrite(Module *module, Node *list, const Node *parent);

// The same way into the substitute.
static Node *retyped(Module *module, Node *node) {
    Builder builder = {module, node->at};
    if (!node->kid[0]) { // the variable's own name
        return wgsl_build_name(builder, node->declaration);
    }
    Node *base = retyped(module, node->kid[0]);
    if (node->kind != NODE_INDEX) {
        return node->kind == NODE_MEMBER ? wgsl_build_member(builder, base, node->text)
                                         : wgsl_expression(builder, "&$0", base);
    }
    rewrite(module, node->kid[1], node);
    Node *element = wgsl_expression(builder, "$0[$1]", base, node->kid[1]);
    return is_slot(element->type) ? wgsl_build_member(builder, element, slot_member) : element;
}

static void rewrite_use(Module *module, Node *node) {
    Builder builder = {module, node->at};
    Node *first = node->kid[0];
    if (node->kind == NODE_ASSIGN) {
        node->kid[0] = retyped(module, first);
        node->kid[1] =
            converted(builder, node->kid[1],
                      wgsl_holds(first->type, WGSL_BOOL) ? node->kid[0]->type : node->kid[1]->type);
        return;
    }
    wgsl_replace(first, retyped(module, first));
    const WgslType *target = first->type->element;
    if (wgsl_calls(node, "atomicLoad") && target->kind != WGSL_ATOMIC) {
        wgsl_replace(node, first->kid[0]);
    } else if (wgsl_calls(node, "workgroupUniformLoad") && target->kind != WGSL_ATOMIC) {
        wgsl_replace(node, converted(builder, wgsl_expression(builder, "workgroupUniformLoad($0)", first),
                                     node->type));
    }
}

static void rewrite(Module *module, Node *list, const Node *parent) {
    EACH (node, list) {
        Node *first = node->kid[0];
        bool takes_place = node->kind == NODE_ASSIGN ||
                           (node->kind == NODE_CALL && first && wgsl_is(first->type, WGSL_POINTER));
        if (takes_place && first && leads_into_substitute(first)) {
            rewrite(module, node->kind == NODE_ASSIGN ? node->kid[1] : first->next, node);
            rewrite_use(module, node);
        } else if (wgsl_is_expression(node) && leads_into_substitute(node)) {
            Node *value = retyped(module, node);
            bool is_discarded = parent->kind == NODE_ASSIGN && !parent->kid[0];
            wgsl_replace(node,
                         is_discarded ? value : converted((Builder){module, node->at}, value, node->type));
        } else {
            for (size_t i = 0; i < wgsl_code_kids(node); i++) {
                rewrite(module, node->kid[i], node);
            }
        }
        // What is left of a call as a statement may no longer be one.
        if (node->kind == NODE_EVALUATE && node->kid[0]->kind != NODE_CALL) {
            wgsl_replace(node, wgsl_statements((Builder){module, node->at}, "_ = $0;", node->kid[0]));
        }
    }
}

static Substitutening substitutening_of(const Module *module, const Node *variable) {
    if (variable->space == SPACE_WORKGROUP) {
        return wgsl_wants_repair(module, WGSL_REPAIR_WORKGROUP_BOOL) ? TWIN_WORDS : TWIN_NONE;
    }
    if (variable->space == SPACE_STORAGE) {
        return variable->global->is_writable ? TWIN_NONE : TWIN_PLAIN;
    }
    return variable->space == SPACE_UNIFORM ? TWIN_PADDED : TWIN_NONE;
}

void wgsl_substitute_types(Module *module) {
    bool has_any = false;
    for (size_t i = 0; i < module->variables.count; i++) {
        Node *variable = module->variables.items[i];
        const WgslType *substitute =
            substitute_of(module, variable->type, substitutening_of(module, variable));
        if (!substitute) {
            diag_error(module->diags, variable->name_at, "`%s` is nested too deeply to be padded",
                       variable->name->text);
            diag_mend(module->diags, "flatten it, or keep it in a storage resource");
            return;
        }
        has_any |= substitute != variable->type;
        variable->type = substitute;
    }
    EACH (function, has_any ? module->functions : NULL) {
        rewrite(module, function->kid[KID_VALUE], function);
    }
}
