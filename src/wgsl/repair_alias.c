// wgpu-native takes an array of an alias, or a pointer to an aliased array, for a different type from the
// same one spelt out. So each is spelt out.
#include "wgsl/passes.h"

// An alias comes before its users, so its own type has been spelt out already.
static void spell_out(Node *node, void *arena) {
    if (node->kind == NODE_NAME && node->declaration && node->declaration->kind == NODE_ALIAS) {
        Span at = node->at;
        wgsl_replace(node, wgsl_clone(arena, node->declaration->kid[KID_TYPE]));
        node->at = at;
    }
}

void wgsl_repair_aliases(Module *module, Node *global) {
    wgsl_walk(global, spell_out, module->arena);
}
