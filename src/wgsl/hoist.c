// Makes room before a statement for work that a repair takes out of it.
#include "wgsl/passes.h"

void wgsl_spill(Module *module, Node *expression, NodeKind kind, Chain *before) {
    Node *holder = wgsl_node(module->arena, kind, expression->at, NULL, wgsl_copy(module->arena, expression));
    holder->text = wgsl_fresh_name(module, "value");
    holder->type = expression->type;
    wgsl_chain(before, holder);
    wgsl_replace(expression,
                 &(Node){.kind = NODE_NAME, .at = holder->at, .type = holder->type, .declaration = holder});
}

void wgsl_pin(Module *module, Node *reference, Chain *before) {
    if (reference->kind == NODE_INDEX || reference->kind == NODE_MEMBER || reference->kind == NODE_UNARY) {
        wgsl_pin(module, reference->kid[0], before);
    }
    if (reference->kind == NODE_INDEX && !reference->kid[1]->is_constant) {
        wgsl_spill(module, reference->kid[1], NODE_LET, before);
    }
}

// for (start; condition; update) body  becomes  { start; loop { if condition {} else { break; } body
// continuing { update } } }
static void open_loop(Arena *arena, Node *node) {
    Span at = node->at;
    Chain inside = {0};
    if (node->kid[1]) {
        Node *test =
            wgsl_node(arena, NODE_IF, at, node->kid[1], wgsl_node(arena, NODE_BLOCK, at, NULL, NULL));
        test->kid[2] = wgsl_node(arena, NODE_BLOCK, at, wgsl_node(arena, NODE_BREAK, at, NULL, NULL), NULL);
        wgsl_chain(&inside, test);
    }
    wgsl_chain(&inside, node->kid[3]);
    if (node->kid[2]) {
        wgsl_chain(&inside, wgsl_node(arena, NODE_CONTINUING, at, node->kid[2], NULL));
    }
    Chain outside = {0};
    wgsl_chain(&outside, node->kid[0]);
    wgsl_chain(&outside, wgsl_node(arena, NODE_LOOP, at, inside.first, NULL));
    wgsl_replace(node, &(Node){.kind = NODE_BLOCK, .at = at, .kid = {outside.first}});
}

static void open_loop_if_needed(Node *node, void *context) {
    const Hoist *hoist = context;
    if (node->kind != NODE_FOR) {
        return;
    }
    Node test = {.kind = NODE_IF, .kid = {node->kid[1]}};
    if ((node->kid[0] && hoist->applies(node->kid[0])) || (node->kid[1] && hoist->applies(&test)) ||
        (node->kid[2] && hoist->applies(node->kid[2]))) {
        open_loop(hoist->module->arena, node);
    }
}

static void rewrite_statements(Node *node, void *context) {
    Hoist *hoist = context;
    if (node->kind != NODE_BLOCK && node->kind != NODE_LOOP && node->kind != NODE_CONTINUING &&
        node->kind != NODE_REPEAT) {
        return;
    }
    Chain statements = {0};
    for (Node *statement = node->kid[0], *next; statement; statement = next) {
        next = statement->next;
        statement->next = NULL;
        if (hoist->applies(statement)) {
            hoist->rewrite(hoist, statement, &statements);
        }
        wgsl_chain(&statements, statement);
    }
    node->kid[0] = statements.first;
}

void wgsl_hoist(Hoist *hoist, Node *function) {
    wgsl_walk(function->kid[KID_VALUE], open_loop_if_needed, hoist);
    wgsl_walk(function->kid[KID_VALUE], rewrite_statements, hoist);
}
