// wgpu-native evaluates both sides of `&&` and `||`. Where that could be noticed, the right side goes inside
// an `if` ahead of the statement, and all that is due before it is evaluated first. It also reads the target
// of `a += f()` after the call, which is put in order here as well.
#include "wgsl/passes.h"

static bool is_guarded(const Node *node, const void *context) {
    (void)context;
    return node->kind == NODE_BINARY && node->kid[1]->has_effects &&
           (same(node->text, "&&") || same(node->text, "||"));
}

static bool holds_guarded(const Node *expression) {
    return expression && expression->has_effects && wgsl_any(expression, is_guarded, NULL);
}

// Fixes the value, or for a reference the place, that the expression has at this point.
static void settle(Module *module, Node *expression, bool as_place, Chain *before) {
    if (as_place || wgsl_is(expression->type, WGSL_POINTER)) {
        wgsl_pin(module, expression, before);
    } else if (!expression->is_constant && !wgsl_is(expression->type, WGSL_HANDLE)) {
        wgsl_spill(module, expression, NODE_LET, before);
    }
}

static void lower(Module *module, Node *node, Chain *before) {
    if (!holds_guarded(node)) {
        return;
    }
    Arena *arena = module->arena;
    if (is_guarded(node, NULL)) {
        Node *result = node->kid[0];
        Chain otherwise = {0};
        lower(module, result, before);
        wgsl_spill(module, result, NODE_VAR, before);
        lower(module, node->kid[1], &otherwise);
        wgsl_chain(&otherwise, wgsl_text(arena, node->at, "$0 = $1", result, node->kid[1]));
        Node *test = wgsl_text(arena, node->at, *node->text == '&' ? "$0" : "!$0", result, NULL);
        wgsl_chain(before, wgsl_node(arena, NODE_IF, node->at, test,
                                     wgsl_node(arena, NODE_BLOCK, node->at, otherwise.first, NULL)));
        wgsl_replace(node, result);
        return;
    }
    Nodes operands = {0};
    for (size_t i = node->kind == NODE_CALL; i < NODE_KIDS; i++) {
        EACH (operand, node->kid[i]) {
            LIST_ADD(arena, operands, operand);
        }
    }
    for (size_t i = 0, settled = 0; i < operands.count; i++) {
        if (!holds_guarded(operands.items[i])) {
            continue;
        }
        for (; settled < i; settled++) {
            Node *waiting = operands.items[settled];
            settle(module, waiting, node->kind == NODE_INDEX && waiting->is_reference, before);
        }
        lower(module, operands.items[i], before);
    }
}

static bool reads_target_late(const Node *statement) {
    if (statement->kind != NODE_ASSIGN || !*statement->text || !statement->kid[1]->has_effects) {
        return false;
    }
    const Node *root = wgsl_root(statement->kid[0]);
    return !root || root->global || root->kind == NODE_PARAMETER || root->is_written;
}

static Node *expression_of(const Node *statement) {
    switch (statement->kind) {
    case NODE_LET:
    case NODE_VAR:
    case NODE_ASSIGN:
        return statement->kid[1];
    case NODE_EVALUATE:
    case NODE_IF:
    case NODE_SWITCH:
    case NODE_BREAK_IF:
    case NODE_RETURN:
        return statement->kid[0];
    default:
        return NULL;
    }
}

static bool applies(const Node *statement) {
    return holds_guarded(expression_of(statement)) || reads_target_late(statement) ||
           (statement->kind == NODE_ASSIGN && holds_guarded(statement->kid[0]));
}

static void rewrite(Hoist *hoist, Node *statement, Chain *before) {
    Module *module = hoist->module;
    Node *target = statement->kind == NODE_ASSIGN ? statement->kid[0] : NULL;
    if (target) {
        lower(module, target, before);
        wgsl_pin(module, target, before);
    }
    if (target && reads_target_late(statement)) {
        Node *earlier = wgsl_clone(module->arena, target);
        wgsl_spill(module, earlier, NODE_LET, before);
        Node *operation = statement->kid[1] =
            wgsl_node(module->arena, NODE_BINARY, statement->at, earlier, statement->kid[1]);
        operation->text = statement->text;
        operation->type = target->type;
        operation->has_effects = true;
        statement->text = "";
    }
    lower(module, expression_of(statement), before);
}

void wgsl_repair_short_circuit(Module *module, Node *function) {
    if (function->has_effects) {
        wgsl_hoist(&(Hoist){module, applies, rewrite}, function);
    }
}
