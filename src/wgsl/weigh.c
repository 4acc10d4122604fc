// Drivers inline every call and spell out every array, so a few lines can cost their compilers hours and all
// of the machine's memory.
#include "wgsl/passes.h"

enum { MOST_VALUE_BYTES = 256 << 10, BYTES_IN_UNIT = 16 };

// Of what the node makes an invocation hold, or copy whole.
static const WgslType *held_type(const Node *node) {
    switch (node->kind) {
    case NODE_VAR:
        return wgsl_among(wgsl_space_of(node), "function private") ? node->type : NULL;
    case NODE_ASSIGN:
        return node->kid[1] ? node->kid[1]->type : NULL;
    case NODE_LET:
    case NODE_PARAMETER:
    case NODE_CALL:
        return node->type;
    default:
        return NULL;
    }
}

static double weigh(const Node *node) {
    const Node *callee = wgsl_called_function(node);
    const WgslType *held = held_type(node);
    double weight =
        1 + (callee ? callee->global->weight : 0) + (held ? (double)held->size / BYTES_IN_UNIT : 0);
    for (size_t i = 0; i < NODE_KIDS; i++) {
        EACH (kid, node->kid[i]) {
            weight += weigh(kid) * (node->kind == NODE_REPEAT ? node->count : 1);
        }
    }
    return weight;
}

double wgsl_weigh(Module *module) {
    double total = 0;
    for (size_t i = 0; i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        if (node->global->is_reached) {
            total += node->global->weight = weigh(node);
        }
    }
    return total;
}

static void check_value(Node *node, void *context) {
    Module *module = context;
    const WgslType *held = held_type(node);
    if (held && held->size > MOST_VALUE_BYTES) {
        diag_error(module->diags, node->at, "`%s` is past the limit of %d KiB for a value outside a buffer",
                   held->name, MOST_VALUE_BYTES >> 10);
        diag_mend(module->diags, "keep it in a storage resource, and read or write one element at a time");
    }
}

void wgsl_check_weight(Module *module) {
    size_t errors = module->diags->error_count;
    bool is_too_heavy = wgsl_weigh(module) > WGSL_MAX_WEIGHT;
    const Node *heaviest = NULL;
    for (size_t i = 0; i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        if (node->global->is_reached) {
            check_value(node, module);
            for (size_t kid = 0; kid < NODE_KIDS; kid++) {
                wgsl_walk(node->kid[kid], check_value, module);
            }
            heaviest = heaviest && heaviest->global->weight > node->global->weight ? heaviest : node;
        }
    }
    if (heaviest && is_too_heavy && module->diags->error_count == errors) {
        diag_error(module->diags, heaviest->name_at,
                   "with every call written out, this shader is past the limit of %d operations",
                   WGSL_MAX_WEIGHT);
        diag_mend(module->diags,
                  "call large functions from a loop and not many times over, or split the shader");
    }
}
