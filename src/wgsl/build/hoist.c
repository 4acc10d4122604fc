// Makes room before a statement for work that a pass takes out of it.
#include "wgsl/build/build.h"

void wgsl_spill(Module *module, Node *expression, NodeKind kind, Chain *before) {
    Builder builder = {module, expression->at};
    Node *holder =
        wgsl_statements(builder, kind == NODE_LET ? "let value = $0;" : "var value = $0;", expression);
    holder->effects = expression->effects;
    wgsl_chain(before, holder);
    wgsl_replace(expression, wgsl_build_name(builder, holder));
}

void wgsl_pin(Module *module, Node *reference, Chain *before) {
    if (reference->kind == NODE_INDEX || reference->kind == NODE_MEMBER || reference->kind == NODE_UNARY) {
        wgsl_pin(module, reference->kid[0], before);
    }
    const Node *index = reference->kind == NODE_INDEX ? reference->kid[1] : NULL;
    if (index && !wgsl_is_constant(index) && !(index->kind == NODE_NAME && !index->is_reference)) {
        wgsl_spill(module, reference->kid[1], NODE_LET, before);
    }
}

Node *wgsl_expression_of(const Node *statement) {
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

static bool holds_wanted(const Lift *lift, const Node *expression) {
    return expression && expression->effects && wgsl_any(expression, lift->wants, NULL);
}

// Fixes the value, or for a reference the place, that the expression has at this point.
static void settle(Module *module, Node *expression, bool as_place, Chain *before) {
    if (as_place || wgsl_is(expression->type, WGSL_POINTER)) {
        wgsl_pin(module, expression, before);
    } else if (!wgsl_is_constant(expression) && !wgsl_is(expression->type, WGSL_HANDLE)) {
        wgsl_spill(module, expression, NODE_LET, before);
    }
}

void wgsl_lift_operands(const Lift *lift, Node *expression, Chain *before) {
    Nodes operands = {0};
    for (size_t i = 0; i < 2; i++) {
        EACH (operand, expression->kid[i]) {
            LIST_ADD(lift->module->arena, operands, operand);
        }
    }
    for (size_t i = 0, settled = 0; i < operands.count; i++) {
        if (!holds_wanted(lift, operands.items[i])) {
            continue;
        }
        for (; settled < i; settled++) {
            Node *waiting = operands.items[settled];
            settle(lift->module, waiting, expression->kind == NODE_INDEX && waiting->is_reference, before);
        }
        wgsl_lift(lift, operands.items[i], before);
    }
}

void wgsl_lift(const Lift *lift, Node *expression, Chain *before) {
    if (holds_wanted(lift, expression)) {
        (lift->wants(expression, NULL) ? lift->take : wgsl_lift_operands)(lift, expression, before);
    }
}

// for (start; condition; update) body  becomes
// { start; loop { if condition {} else { break; } body continuing { update } } }
static void open_loop(Module *module, Node *node) {
    Builder builder = {module, node->at};
    Node *test = node->kid[1] ? wgsl_statements(builder, "if $0 {} else { break; }", node->kid[1]) : NULL;
    Chain whole = {0};
    wgsl_chain(&whole, node->kid[0]);
    wgsl_chain(&whole, wgsl_statements(builder, "loop { $0; $1; continuing { $2; } }", test, node->kid[3],
                                       node->kid[2]));
    wgsl_replace(node, wgsl_build_block(builder, whole.first));
}

static void open_loop_if_needed(Node *node, void *context) {
    const Hoist *hoist = context;
    if (node->kind != NODE_FOR) {
        return;
    }
    Node test = {.kind = NODE_IF, .kid = {node->kid[1]}};
    if ((node->kid[0] && hoist->applies(node->kid[0])) || (node->kid[1] && hoist->applies(&test)) ||
        (node->kid[2] && hoist->applies(node->kid[2]))) {
        open_loop(hoist->module, node);
    }
}

static void rewrite_statements(Node *node, void *context) {
    const Hoist *hoist = context;
    if (!wgsl_has_statements(node)) {
        return;
    }
    Chain statements = {0};
    for (Node *rest = node->kid[0]; rest;) {
        Node *statement = wgsl_detach(&rest);
        if (hoist->applies(statement)) {
            hoist->rewrite(hoist->module, statement, &statements);
        }
        wgsl_chain(&statements, statement);
    }
    node->kid[0] = statements.first;
}

void wgsl_hoist(Hoist hoist, Node *function) {
    wgsl_walk(function->kid[KID_VALUE], open_loop_if_needed, &hoist);
    wgsl_walk(function->kid[KID_VALUE], rewrite_statements, &hoist);
}
