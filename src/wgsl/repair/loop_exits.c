// Mesa's drivers count a loop's trips from the largest value that its bound can have. They do so even when
// the loop ends as its counter falls below the bound, as in `for (var k = 63; k >= lane; k--)`, and then stop
// too soon. Such a bound is mixed with a zero that is known only at run time, so that nothing is known of its
// range.
#include "wgsl/repair/repair.h"

static bool is_changing_variable(const Node *node, const void *unused) {
    (void)unused;
    return node->kind == NODE_NAME && node->declaration->kind == NODE_VAR && node->declaration->count;
}

// The loop may end when `condition` is `ends_if`.
static void repair_condition(Module *module, Node *condition, bool ends_if) {
    if (condition->kind == NODE_NAME && condition->declaration->kind == NODE_LET) {
        condition = condition->declaration->kid[KID_VALUE];
    }
    if (condition->kind != NODE_UNARY && condition->kind != NODE_BINARY) {
        return;
    }
    if (wgsl_among(condition->text, "! && || & |")) {
        for (size_t i = 0; i < 2 && condition->kid[i] && condition->kid[i]->kind != NODE_NAME; i++) {
            repair_condition(module, condition->kid[i], ends_if != (*condition->text == '!'));
        }
    } else if (wgsl_among(condition->text, ends_if ? "< >" : ">= <=") &&
               wgsl_is_integer(condition->kid[0]->type)) {
        bool counts_on_left = wgsl_among(condition->text, "< >=");
        Node *bound = condition->kid[counts_on_left];
        if (!bound->value && wgsl_any(condition->kid[!counts_on_left], is_changing_variable, NULL)) {
            Builder builder = {module, bound->at};
            wgsl_replace(bound, wgsl_expression(builder, "$0 ^ $1(orrery.zero)", bound,
                                                wgsl_type_node(builder, bound->type)));
        }
    }
}

static bool jumps(const Node *block) {
    EACH (statement, block ? block->kid[0] : NULL) {
        if (statement->kind == NODE_BREAK || statement->kind == NODE_RETURN) {
            return true;
        }
    }
    return false;
}

static void repair_list(Module *module, Node *list, bool in_loop) {
    EACH (node, list) {
        if (node->kind == NODE_FOR && node->kid[1]) {
            repair_condition(module, node->kid[1], false);
        } else if (node->kind == NODE_BREAK_IF ||
                   (node->kind == NODE_IF && in_loop && (jumps(node->kid[1]) || jumps(node->kid[2])))) {
            repair_condition(module, node->kid[0], node->kind == NODE_BREAK_IF || jumps(node->kid[1]));
        }
        for (size_t i = 0; node->kind >= NODE_BLOCK && i < NODE_KIDS; i++) {
            repair_list(module, node->kid[i], in_loop || wgsl_is_loop(node));
        }
    }
}

void wgsl_repair_loop_exits(Module *module) {
    EACH (function, wgsl_wants_repair(module, WGSL_REPAIR_LOOP_EXIT) ? module->functions : NULL) {
        repair_list(module, function->kid[KID_VALUE], false);
    }
}
