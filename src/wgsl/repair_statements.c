// Statements that browsers take and wgpu-native refuses.
#include "wgsl/passes.h"

static bool assigns_swizzle(const Node *statement) {
    return statement->kind == NODE_ASSIGN && statement->kid[0] && wgsl_is_swizzle(statement->kid[0]);
}

// v.xy += a  becomes  let t = v.xy + a; v.x = t[0]; v.y = t[1];
static void assign_components(Hoist *hoist, Node *statement, Chain *before) {
    Arena *arena = hoist->module->arena;
    Node *target = statement->kid[0];
    Node *value = statement->kid[1];
    wgsl_pin(hoist->module, target, before);
    if (*statement->text) {
        value = wgsl_node(arena, NODE_BINARY, statement->at, wgsl_clone(arena, target), value);
        value->text = statement->text;
        value->has_effects = value->kid[1]->has_effects;
    } else {
        value = wgsl_text(arena, value->at, arena_format(arena, "%s($0)", target->type->name), value, NULL);
    }
    value->type = target->type;
    wgsl_spill(hoist->module, value, NODE_LET, before);
    Chain parts = {0};
    for (unsigned i = 0; target->text[i]; i++) {
        Node *place = wgsl_node(arena, NODE_MEMBER, target->at, wgsl_clone(arena, target->kid[0]), NULL);
        place->text = arena_copy(arena, target->text + i, 1);
        place->type = target->type->element;
        place->is_reference = true;
        Node *part =
            wgsl_text(arena, value->at, arena_format(arena, "$0[%u]", i), wgsl_clone(arena, value), NULL);
        wgsl_chain(&parts, wgsl_node(arena, NODE_ASSIGN, statement->at, place, part));
        parts.last->text = "";
    }
    wgsl_replace(statement, &(Node){.kind = NODE_BLOCK, .at = statement->at, .kid = {parts.first}});
}

void wgsl_repair_swizzle_assignments(Module *module, Node *function) {
    wgsl_hoist(&(Hoist){module, assigns_swizzle, assign_components}, function);
}

static bool is_loop(const Node *node, const void *context) {
    (void)context;
    return node->kind == NODE_LOOP || node->kind == NODE_FOR;
}

// It expects a value at the end of a function even after a loop that only `return` leaves.
void wgsl_repair_final_return(Module *module, Node *function) {
    const Node *result = function->kid[KID_TYPE];
    Chain body = {0};
    wgsl_chain(&body, function->kid[KID_VALUE]->kid[0]);
    if (result && wgsl_any(body.last, is_loop, NULL)) {
        wgsl_chain(&body,
                   wgsl_text(module->arena, function->name_at, "return $0()", result->kid[KID_TYPE], NULL));
    }
}
