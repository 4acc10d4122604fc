// Makes the order of evaluation explicit where it could be noticed. The right side of `&&` or `||` goes
// inside an `if` ahead of the statement, after all that is due before it, and `a += f()` reads `a` before the
// call. wgpu-native would evaluate both sides, and read `a` last.
#include "wgsl/lower/lower.h"

static bool is_guarded(const Node *node, const void *unused) {
    (void)unused;
    return node->kind == NODE_BINARY && node->kid[1]->effects && wgsl_among(node->text, "&& ||");
}

static bool holds_guarded(const Node *expression) {
    return expression && expression->effects && wgsl_any(expression, is_guarded, NULL);
}

static void take_guarded(const Lift *lift, Node *node, Chain *before) {
    Builder builder = {lift->module, node->at};
    Node *result = node->kid[0];
    Chain otherwise = {0};
    wgsl_lift(lift, result, before);
    wgsl_spill(lift->module, result, NODE_VAR, before);
    wgsl_lift(lift, node->kid[1], &otherwise);
    wgsl_chain(&otherwise, wgsl_statements(builder, "$0 = $1;", result, node->kid[1]));
    wgsl_chain(before, wgsl_statements(builder, *node->text == '&' ? "if $0 { $1; }" : "if !$0 { $1; }",
                                       result, otherwise.first));
    wgsl_replace(node, result);
}

static bool reads_target_late(const Node *statement) {
    if (statement->kind != NODE_ASSIGN || !*statement->text ||
        !(statement->kid[1]->effects & (EFFECT_PUBLISH | EFFECT_MUTATE | EFFECT_BARRIER))) {
        return false;
    }
    const Node *root = wgsl_root(statement->kid[0]);
    return !root || root->global || root->kind == NODE_PARAMETER || root->is_written;
}

// Later passes repeat the target of a compound assignment.
static bool has_restless_target(const Node *statement) {
    return statement->kind == NODE_ASSIGN && statement->kid[0] && statement->kid[0]->effects;
}

static bool applies(const Node *statement) {
    return holds_guarded(wgsl_expression_of(statement)) || reads_target_late(statement) ||
           has_restless_target(statement);
}

static void rewrite(Module *module, Node *statement, Chain *before) {
    const Lift lift = {module, is_guarded, take_guarded};
    Node *target = statement->kind == NODE_ASSIGN ? statement->kid[0] : NULL;
    if (target) {
        wgsl_lift(&lift, target, before);
        wgsl_pin(module, target, before);
    }
    if (target && reads_target_late(statement)) {
        Node *earlier = wgsl_clone(module->arena, target);
        uint8_t effects = statement->kid[1]->effects;
        wgsl_spill(module, earlier, NODE_LET, before);
        statement->kid[1] = wgsl_build_operation((Builder){module, statement->at}, earlier, statement->text,
                                                 statement->kid[1]);
        statement->kid[1]->effects = effects;
        statement->text = "";
    }
    wgsl_lift(&lift, wgsl_expression_of(statement), before);
}

void wgsl_lower_order(Module *module) {
    EACH (function, module->options.skipped_repairs & WGSL_REPAIR_SHORT_CIRCUIT ? NULL : module->functions) {
        wgsl_hoist((Hoist){module, applies, rewrite}, function);
    }
    wgsl_survey(module);
}
