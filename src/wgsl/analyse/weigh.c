// Drivers inline every call and spell out every array, so a few lines can cost their compilers hours and all
// of the machine's memory.
#include "wgsl/analyse/analyse.h"
#include "wgsl/check/check.h"

enum { BYTES_IN_UNIT = 16 };

// Of what the node makes an invocation hold, or copy whole.
static const WgslType *held_type(const Node *node) {
    switch (node->kind) {
    case NODE_VAR:
        return node->space <= SPACE_PRIVATE ? node->type : NULL;
    case NODE_ASSIGN:
        return node->kid[1]->type;
    case NODE_LITERAL:
    case NODE_LET:
    case NODE_PARAMETER:
    case NODE_CALL:
    case NODE_CONSTRUCT:
        return wgsl_is(node->type, WGSL_POINTER) ? NULL : node->type;
    default:
        return NULL;
    }
}

static double weigh(const Node *node) {
    const Node *callee = wgsl_called_function(node);
    const WgslType *held = held_type(node);
    uint64_t whole_units = held ? held->size / BYTES_IN_UNIT : 0;
    double weight = 1 + (callee ? callee->global->weight : 0) + (double)whole_units;
    for (size_t i = 0; i < wgsl_code_kids(node); i++) {
        weight += wgsl_weight_of(node->kid[i]) * (node->kind == NODE_REPEAT ? node->count : 1);
    }
    return weight;
}

double wgsl_weight_of(const Node *list) {
    double weight = 0;
    for (; list; list = list->next) {
        weight += weigh(list);
    }
    return weight;
}

static void count_copies(const Node *list, double copies) {
    for (const Node *node = list; node; node = node->next) {
        if (wgsl_called_function(node)) {
            node->declaration->global->copies += copies;
        }
        for (size_t i = 0; i < NODE_KIDS; i++) {
            count_copies(node->kid[i], copies * (node->kind == NODE_REPEAT ? node->count : 1));
        }
    }
}

double wgsl_weigh(Module *module) {
    Nodes functions = {0};
    EACH (function, module->functions) {
        function->global->weight = weigh(function);
        function->global->copies = 0;
        LIST_ADD(module->arena, functions, function);
    }
    double total = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (module->entry[stage]) {
            total += module->entry[stage]->global->weight;
            module->entry[stage]->global->copies = 1;
        }
    }
    while (functions.count) {
        const Node *caller = functions.items[--functions.count];
        count_copies(caller->kid[KID_VALUE], caller->global->copies);
    }
    return total;
}

static void check_value(Node *node, void *context) {
    Module *module = context;
    const WgslType *held = held_type(node);
    if (held && held->size > WGSL_MAX_VALUE_BYTES) {
        diag_error(module->diags, node->at, "`%s` is past the limit of %d KiB for a value outside a buffer",
                   held->name, WGSL_MAX_VALUE_BYTES >> 10);
        diag_mend(module->diags, "keep it in a storage resource, and read or write one element at a time");
    }
}

void wgsl_check_weight(Module *module) {
    size_t errors = module->diags->error_count;
    wgsl_weigh(module);
    wgsl_walk(module->functions, check_value, module);
    double total = 0;
    for (size_t i = 0; i < module->variables.count; i++) {
        check_value(module->variables.items[i], module);
        total += weigh(module->variables.items[i]);
    }
    const Node *heaviest = module->functions;
    EACH (function, module->functions) {
        total += function->global->weight;
        heaviest = function->global->weight > heaviest->global->weight ? function : heaviest;
    }
    if (heaviest && total > WGSL_MAX_WEIGHT && module->diags->error_count == errors) {
        diag_error(module->diags, heaviest->name_at,
                   "with every call written out, this shader is past the limit of %d operations",
                   WGSL_MAX_WEIGHT);
        diag_mend(module->diags,
                  "call large functions from a loop and not many times over, or split the shader");
    }
}
