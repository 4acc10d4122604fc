// Declarations and endings that a compiler misreads.
#include "wgsl/repair/repair.h"

static void repair_declarations(Module *module, Node *list, bool in_loop) {
    EACH (node, list) {
        // wgpu-native and Dawn zero a `var` once for each call, not each time that a loop comes to it.
        if (node->kind == NODE_VAR && in_loop && !node->kid[KID_VALUE] &&
            wgsl_wants_repair(module, WGSL_REPAIR_LOOP_VARIABLE)) {
            Builder builder = {module, node->at};
            node->kid[KID_VALUE] = wgsl_expression(builder, "$0()", wgsl_type_node(builder, node->type));
        }
        // wgpu-native takes a `let` for its constant, and then refuses `7 / zero` or an index in a dead
        // branch.
        if (node->kind == NODE_LET && wgsl_is_constant(node->kid[KID_VALUE]) &&
            wgsl_wants_repair(module, WGSL_REPAIR_CONSTANT_LET)) {
            node->kind = NODE_VAR;
        }
        for (size_t i = 0; node->kind >= NODE_BLOCK && i < NODE_KIDS; i++) {
            repair_declarations(module, node->kid[i],
                                in_loop || node->kind == NODE_LOOP || (node->kind == NODE_FOR && i > 0));
        }
    }
}

// wgpu-native expects a value at the end of a function, even after a loop that only `return` leaves.
static void repair_ending(Module *module, Node *function) {
    Builder builder = {module, function->name_at};
    Chain body = {0};
    wgsl_chain(&body, function->kid[KID_VALUE]->kid[0]);
    if (function->type && body.last->kind != NODE_RETURN &&
        wgsl_wants_repair(module, WGSL_REPAIR_FINAL_RETURN)) {
        wgsl_chain(&body, wgsl_statements(builder, "return $0();", wgsl_type_node(builder, function->type)));
    }
}

void wgsl_repair_statements(Module *module) {
    EACH (function, module->functions) {
        repair_declarations(module, function->kid[KID_VALUE], false);
        repair_ending(module, function);
    }
}
