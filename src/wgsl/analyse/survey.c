#include "wgsl/analyse/analyse.h"

typedef struct Surveyor {
    Module *module;
    Node *function;
} Surveyor;

static void note_use(Node *node, void *context) {
    const Surveyor *surveyor = context;
    Node *used = node->kind == NODE_NAME || node->kind == NODE_CALL ? node->declaration : NULL;
    if (used && used->global) {
        LIST_ADD(surveyor->module->arena, surveyor->function->global->uses, used);
    }
}

static void enter(Module *module, Node *global) {
    global->is_written = global->global->has_indirect_use = false;
    global->global->first_write = NULL;
    global->global->uses.count = 0;
    if (global->kind == NODE_FUNCTION) {
        wgsl_walk(global->kid[KID_VALUE], note_use, &(Surveyor){module, global});
    }
}

// The effects of writing through a reference or pointer.
static uint8_t note_write(const Node *target, bool is_by_call) {
    Node *root = wgsl_root(target);
    if (!root || (!root->global && root->kind == NODE_VAR && !is_by_call)) {
        return 0;
    }
    root->is_written = true;
    if (root->global && !root->global->first_write) {
        root->global->first_write = target;
    }
    return root->global && root->space != SPACE_PRIVATE ? EFFECT_PUBLISH : EFFECT_MUTATE;
}

static uint8_t effects_of_call(const Node *call) {
    const Node *function = call->declaration;
    if (!function) {
        return (wgsl_calls_any(call, BUILTIN_WRITES) ? note_write(call->kid[0], true) : 0) |
               (wgsl_calls_any(call, BUILTIN_BARRIER) ? EFFECT_BARRIER : 0) |
               (wgsl_calls_any(call, BUILTIN_SUBGROUP) ? EFFECT_SUBGROUP : 0) |
               (call->builtin->rule == RULE_LOG ? EFFECT_PUBLISH : 0);
    }
    uint8_t effects = function->effects & ~EFFECT_RETURN;
    const Node *parameter = function->kid[KID_LIST];
    EACH (argument, call->kid[0]) {
        effects |= parameter->is_written ? note_write(argument, true) : 0;
        parameter = parameter->next;
    }
    return effects;
}

static uint8_t own_effects(Node *node) {
    bool takes_place = node->kind == NODE_ASSIGN || wgsl_is_address(node);
    Node *root = takes_place ? wgsl_root(node->kid[0]) : NULL;
    if (root) {
        root->count++;
    }
    switch (node->kind) {
    case NODE_PARAMETER:
    case NODE_VAR:
        node->count = 0;
        node->is_written = false;
        return 0;
    case NODE_ASSIGN:
        return note_write(node->kid[0], false);
    case NODE_CALL:
        return effects_of_call(node);
    case NODE_FOR:
    case NODE_LOOP:
        return EFFECT_LOOP;
    case NODE_RETURN:
        return EFFECT_RETURN;
    default:
        return node->kind == NODE_DISCARD ? EFFECT_PUBLISH : 0;
    }
}

static void note_effects(Node *node, void *unused) {
    (void)unused;
    node->effects = own_effects(node);
    for (size_t i = 0; i < NODE_KIDS; i++) {
        EACH (kid, node->kid[i]) {
            node->effects |= kid->effects;
        }
    }
}

static void leave(Module *module, Node *global) {
    if (global->kind != NODE_FUNCTION) {
        LIST_ADD(module->arena, module->variables, global);
        return;
    }
    wgsl_walk(global->kid[KID_LIST], note_effects, NULL);
    wgsl_walk(global->kid[KID_VALUE], note_effects, NULL);
    global->effects = global->kid[KID_VALUE]->effects;
    for (size_t i = 0; global != module->entry[STAGE_COMPUTE] && i < global->global->uses.count; i++) {
        global->global->uses.items[i]->global->has_indirect_use = true;
    }
    global->next = module->functions;
    module->functions = global;
}

static void survey(Module *module, Stage first, Stage last) {
    const Visit visit = {module, ++module->surveys, enter, leave};
    module->functions = NULL;
    module->variables.count = 0;
    for (Stage stage = first; stage <= last; stage++) {
        if (module->entry[stage]) {
            wgsl_visit_in_order(&visit, module->entry[stage]);
        }
    }
    // They were listed last first.
    Node *callees_first = NULL;
    while (module->functions) {
        Node *function = wgsl_detach(&module->functions);
        function->next = callees_first;
        callees_first = function;
    }
    module->functions = callees_first;
}

void wgsl_survey(Module *module) {
    survey(module, STAGE_COMPUTE, STAGE_FRAGMENT);
}

void wgsl_survey_stage(Module *module, Stage stage) {
    survey(module, stage, stage);
}
