// wgpu-native leaves signed `%` to the driver, and NVIDIA's treats negative operands as unsigned.
#include "wgsl/passes.h"

static bool is_signed(const Node *expression) {
    return wgsl_is(wgsl_scalar_of(expression->type), WGSL_I32);
}

static bool is_assignment(const Node *node) {
    return node->kind == NODE_ASSIGN && *node->text == '%' && is_signed(node->kid[0]);
}

static bool has_restless_target(const Node *node) {
    return is_assignment(node) && node->kid[0]->has_effects;
}

static void pin_target(Hoist *hoist, Node *statement, Chain *before) {
    wgsl_pin(hoist->module, statement->kid[0], before);
}

static Node *remainder_of(Module *module, const WgslType *type, Span at, Node *left, Node *right) {
    const char *spelling = type->name;
    const char *name = arena_format(module->arena, "orrery_remainder%u", (unsigned)wgsl_width(type));
    if (wgsl_needs_helper(module, name)) {
        // Unsigned `%` needs no guard against overflow, and gives 0 for a divisor of 0, as WGSL asks.
        const char *bits =
            wgsl_is_scalar(type) ? "u32" : arena_format(module->arena, "vec%uu", (unsigned)wgsl_width(type));
        text_addf(&module->helpers,
                  "fn %s(a: %s, b: %s) -> %s { let r = %s(%s(abs(a)) %% %s(abs(b))); return select(r, -r, a "
                  "< %s()); }\n",
                  name, spelling, spelling, spelling, spelling, bits, bits, spelling);
    }
    const char *form = wgsl_is_scalar(type)
                           ? arena_format(module->arena, "%s($0, $1)", name)
                           : arena_format(module->arena, "%s(%s($0), %s($1))", name, spelling, spelling);
    Node *call = wgsl_text(module->arena, at, form, left, right);
    call->type = type;
    return call;
}

static void repair(Node *node, void *context) {
    Module *module = context;
    if (node->kind == NODE_BINARY && *node->text == '%' && is_signed(node) && !node->is_constant) {
        wgsl_replace(node, remainder_of(module, node->type, node->at, node->kid[0], node->kid[1]));
    } else if (is_assignment(node)) {
        node->text = "";
        node->kid[1] = remainder_of(module, node->kid[0]->type, node->at,
                                    wgsl_clone(module->arena, node->kid[0]), node->kid[1]);
    }
}

void wgsl_repair_remainder(Module *module, Node *function) {
    wgsl_hoist(&(Hoist){module, has_restless_target, pin_target}, function);
    wgsl_walk(function->kid[KID_VALUE], repair, module);
}
