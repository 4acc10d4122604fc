// WGSL wants a uniform's arrays and inner structs on 16-byte boundaries. Where the author's type has them
// closer, the variable is declared with a padded twin of it, and each read is rewritten to suit.
#include "wgsl/passes.h"

static bool needs_padding(Module *module, const WgslType *type) {
    const WgslType *padded = wgsl_uniform_layout(module->arena, type);
    return padded && padded != type;
}

static const char *twin_of(Module *module, const WgslType *type);

static const char *unpacked(Module *module, const WgslType *type, const char *value) {
    return needs_padding(module, type)
               ? arena_format(module->arena, "%s_unpack(%s)", twin_of(module, type), value)
               : value;
}

// Declares the twin, and a function that turns it back.
static const char *twin_of(Module *module, const WgslType *type) {
    Arena *arena = module->arena;
    if (!needs_padding(module, type)) {
        return type->spelling;
    }
    const char *name = arena_format(arena, "orrery_padded_%llx",
                                    (unsigned long long)hash_bytes(type->spelling, strlen(type->spelling)));
    if (!wgsl_needs_helper(module, name)) {
        return name;
    }
    Text twin = {.arena = arena};
    Text body = {.arena = arena};
    if (type->kind == WGSL_ARRAY) {
        text_addf(&twin, "struct %s_slot { @align(16) value: %s }\nalias %s = array<%s_slot, %u>;\n", name,
                  twin_of(module, type->element), name, name, (unsigned)type->count);
        text_addf(&body, "for (var i = 0u; i < %uu; i++) { orrery_plain[i] = %s; }", (unsigned)type->count,
                  unpacked(module, type->element, "orrery_twin[i].value"));
    } else {
        const WgslType *padded = wgsl_uniform_layout(arena, type);
        text_addf(&twin, "struct %s {", name);
        for (size_t i = 0; i < type->count; i++) {
            const WgslMember *member = &type->members[i];
            const WgslMember *placed = &padded->members[i];
            if (placed->align) {
                text_addf(&twin, " @align(%u)", (unsigned)placed->align);
            }
            if (placed->size) {
                text_addf(&twin, " @size(%u)", (unsigned)placed->size);
            }
            text_addf(&twin, " %s: %s,", member->name, twin_of(module, member->type));
            text_addf(&body, "orrery_plain.%s = %s; ", member->name,
                      unpacked(module, member->type, arena_format(arena, "orrery_twin.%s", member->name)));
        }
        text_add(&twin, " }\n");
    }
    text_addf(&module->helpers,
              "%sfn %s_unpack(orrery_twin: %s) -> %s { var orrery_plain: %s; %s return orrery_plain; }\n",
              text_string(&twin), name, name, type->spelling, type->spelling, text_string(&body));
    return name;
}

static bool is_path(const Node *node) {
    while (node->kind == NODE_INDEX || node->kind == NODE_MEMBER) {
        node = node->kid[0];
    }
    return node->kind == NODE_NAME && node->declaration && node->declaration->global &&
           node->declaration->global->is_padded;
}

static void wrap(Module *module, Node *node, const char *form) {
    Node *wrapper = wgsl_text(module->arena, node->at, form, wgsl_copy(module->arena, node), NULL);
    wrapper->type = node->type;
    wgsl_replace(node, wrapper);
}

static void rewrite(Module *module, Node *list, const Node *parent);

static void rewrite_path(Module *module, Node *node) {
    if (node->kind == NODE_NAME) {
        return;
    }
    rewrite_path(module, node->kid[0]);
    rewrite(module, node->kid[1], node);
    if (node->kind == NODE_INDEX && needs_padding(module, node->kid[0]->type)) {
        wgsl_replace(node, &(Node){.kind = NODE_MEMBER,
                                   .at = node->at,
                                   .kid = {wgsl_copy(module->arena, node)},
                                   .text = "value",
                                   .type = node->type,
                                   .has_effects = node->has_effects,
                                   .is_reference = true});
    }
}

static void rewrite(Module *module, Node *list, const Node *parent) {
    EACH (node, list) {
        if (!is_path(node)) {
            for (size_t i = 0; i < NODE_KIDS; i++) {
                rewrite(module, node->kid[i], node);
            }
            continue;
        }
        rewrite_path(module, node);
        if (!needs_padding(module, node->type)) {
            continue;
        }
        if (parent->kind == NODE_UNARY && *parent->text == '&') {
            diag_error(module->diags, parent->at, "a pointer cannot reach `%s`, which is padded in a uniform",
                       node->type->name);
            diag_mend(module->diags, "use the uniform by its name, or copy this with `let`");
        }
        wrap(module, node, unpacked(module, node->type, "$0"));
    }
}

void wgsl_pad_uniforms(Module *module) {
    bool has_any = false;
    for (size_t i = 0; i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        const WgslBinding *binding = node->global->binding;
        if (binding && binding->space == WGSL_UNIFORM && needs_padding(module, node->type)) {
            has_any = node->global->is_padded = true;
            node->kid[KID_TYPE] = wgsl_text(module->arena, node->at, twin_of(module, node->type), NULL, NULL);
        } else if (has_any && node->kind == NODE_FUNCTION && node->global->is_reached) {
            rewrite(module, node->kid[KID_VALUE], node);
        }
    }
}
