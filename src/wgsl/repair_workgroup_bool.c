// Through wgpu-native on NVIDIA, arrays of `bool` in workgroup memory do not read back as written. A
// workgroup variable that holds any is declared with a twin type that has `u32` instead, and is converted on
// each use.
#include "wgsl/passes.h"

static bool has_bool(const WgslType *type) {
    for (size_t i = 0; type->kind == WGSL_STRUCT && i < type->count; i++) {
        if (has_bool(type->members[i].type)) {
            return true;
        }
    }
    return type->kind == WGSL_BOOL || (type->element && has_bool(type->element));
}

static bool holds_bool(const Node *node) {
    return node->type && has_bool(node->type);
}

static const char *twin_name(Arena *arena, const WgslType *type) {
    return arena_format(arena, "orrery_words_%llx",
                        (unsigned long long)hash_bytes(type->spelling, strlen(type->spelling)));
}

static const WgslType *twin_of(Module *module, const WgslType *type) {
    Arena *arena = module->arena;
    if (!has_bool(type)) {
        return type;
    }
    if (type->kind != WGSL_STRUCT) {
        return type->kind == WGSL_ARRAY ? wgsl_array(arena, twin_of(module, type->element), type->count)
                                        : wgsl_vector(wgsl_scalar(WGSL_U32), wgsl_width(type));
    }
    WgslMember *members = ARENA_ARRAY(arena, WgslMember, (size_t)type->count);
    Text fields = {.arena = arena};
    for (size_t i = 0; i < type->count; i++) {
        members[i] =
            (WgslMember){.name = type->members[i].name, .type = twin_of(module, type->members[i].type)};
        text_addf(&fields, " %s: %s,", members[i].name, members[i].type->spelling);
    }
    const char *name = twin_name(arena, type);
    if (wgsl_needs_helper(module, name)) {
        text_addf(&module->helpers, "struct %s {%s }\n", name, text_string(&fields));
    }
    return wgsl_struct(arena, name, members, (size_t)type->count);
}

// Code that makes `value` the twin of `type`, or with `is_load` turns the twin back.
static const char *converted(Module *module, const WgslType *type, bool is_load, const char *value) {
    if (!has_bool(type)) {
        return value;
    }
    Arena *arena = module->arena;
    const char *twin = twin_of(module, type)->spelling;
    const char *result = is_load ? type->spelling : twin;
    if (type->kind != WGSL_ARRAY && type->kind != WGSL_STRUCT) {
        return arena_format(arena, "%s(%s)", result, value);
    }
    const char *name = arena_format(arena, "%s_%s", twin_name(arena, type), is_load ? "load" : "store");
    if (wgsl_needs_helper(module, name)) {
        Text body = {.arena = arena};
        if (type->kind == WGSL_ARRAY) {
            text_addf(&body, "for (var i = 0u; i < %uu; i++) { orrery_to[i] = %s; } ", (unsigned)type->count,
                      converted(module, type->element, is_load, "orrery_from[i]"));
        }
        for (size_t i = 0; type->kind == WGSL_STRUCT && i < type->count; i++) {
            const WgslMember *member = &type->members[i];
            text_addf(&body, "orrery_to.%s = %s; ", member->name,
                      converted(module, member->type, is_load,
                                arena_format(arena, "orrery_from.%s", member->name)));
        }
        text_addf(&module->helpers,
                  "fn %s(orrery_from: %s) -> %s { var orrery_to: %s; %sreturn orrery_to; }\n", name,
                  is_load ? twin : type->spelling, result, result, text_string(&body));
    }
    return arena_format(arena, "%s(%s)", name, value);
}

static void convert(Module *module, Node *node, const WgslType *type, bool is_load) {
    Node *wrapper = wgsl_text(module->arena, node->at, converted(module, type, is_load, "$0"),
                              wgsl_copy(module->arena, node), NULL);
    wrapper->type = node->type;
    wrapper->has_effects = node->has_effects;
    wgsl_replace(node, wrapper);
}

static bool is_in_workgroup(const Node *root) {
    if (root->kind != NODE_PARAMETER) {
        return same(wgsl_space_of(root), "workgroup");
    }
    const Node *type = root->kid[KID_TYPE];
    while (type->declaration && type->declaration->kind == NODE_ALIAS) {
        type = type->declaration->kid[KID_TYPE];
    }
    return type->kid[0] && type->kid[0]->name && same(type->kid[0]->name->text, "workgroup");
}

static bool is_twinned(const Node *node) {
    const Node *root = node && node->is_reference && holds_bool(node) ? wgsl_root(node) : NULL;
    return root && is_in_workgroup(root);
}

static void convert_kids(Node *node, void *module) {
    // Such a node uses its first kid as a place, and does not load it.
    bool takes_place =
        node->is_reference || node->kind == NODE_ASSIGN || (node->kind == NODE_UNARY && *node->text == '&');
    for (size_t i = takes_place; i < NODE_KIDS; i++) {
        EACH (kid, node->kid[i]) {
            bool is_uniform_load =
                wgsl_called_builtin(kid) && same(kid->kid[0]->text, "workgroupUniformLoad");
            if (is_twinned(kid) || (is_uniform_load && node->kind != NODE_EVALUATE && holds_bool(kid))) {
                convert(module, kid, kid->type, true);
            }
        }
    }
    if (node->kind == NODE_ASSIGN && is_twinned(node->kid[0])) {
        convert(module, node->kid[1], node->kid[0]->type, false);
    }
}

void wgsl_repair_workgroup_bools(Module *module) {
    enum { MOST_BYTES = 1 << 20 }; // no device has this much, and the compiler will say so
    bool has_any = false;
    for (size_t i = 0; i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        if (node->kind == NODE_VAR && node->global->is_reached && is_in_workgroup(node) && holds_bool(node)) {
            if (node->type->size > MOST_BYTES) {
                return;
            }
            has_any = true;
            node->type = twin_of(module, node->type);
            node->kid[KID_TYPE] = wgsl_text(module->arena, node->at, node->type->spelling, NULL, NULL);
        }
    }
    for (size_t i = 0; has_any && i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        if (node->kind == NODE_FUNCTION && node->global->is_reached) {
            wgsl_walk(node->kid[KID_VALUE], convert_kids, module);
        }
    }
}
