// wgpu-native and Dawn zero a `var` once for each call, not each time that a loop reaches its declaration.
#include "wgsl/passes.h"

static void repair(Arena *arena, Node *list, bool in_loop) {
    EACH (node, list) {
        if (node->kind == NODE_VAR && in_loop && !node->kid[KID_VALUE]) {
            node->kid[KID_VALUE] = wgsl_text(arena, node->at, "$0()", node->kid[KID_TYPE], NULL);
        }
        for (size_t i = 0; node->kind >= NODE_BLOCK && i < NODE_KIDS; i++) {
            repair(arena, node->kid[i],
                   in_loop || node->kind == NODE_LOOP || (node->kind == NODE_FOR && i > 0));
        }
    }
}

void wgsl_repair_loop_variables(Module *module, Node *function) {
    repair(module->arena, function->kid[KID_VALUE], false);
}
