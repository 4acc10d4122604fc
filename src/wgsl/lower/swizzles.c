// v.xy += a  becomes  let t = v.xy + a; v.x = t[0]; v.y = t[1];
#include "wgsl/lower/lower.h"

static bool assigns_swizzle(const Node *statement) {
    return statement->kind == NODE_ASSIGN && statement->kid[0] && wgsl_is_swizzle(statement->kid[0]);
}

static void assign_components(Module *module, Node *statement, Chain *before) {
    Builder builder = {module, statement->at};
    Node *target = statement->kid[0];
    Node *value = statement->kid[1];
    wgsl_pin(module, target, before);
    if (*statement->text) {
        value = wgsl_build_operation(builder, wgsl_clone(module->arena, target), statement->text, value);
    }
    wgsl_spill(module, value, NODE_LET, before);
    Chain parts = {0};
    for (unsigned i = 0; target->text[i]; i++) {
        Node *place = wgsl_build_member(builder, wgsl_clone(module->arena, target->kid[0]),
                                        arena_copy(module->arena, target->text + i, 1));
        wgsl_chain(&parts, wgsl_statements(builder, "$0 = $1[$2];", place, value, wgsl_u32(builder, i)));
    }
    wgsl_replace(statement, wgsl_build_block(builder, parts.first));
}

void wgsl_lower_swizzles(Module *module) {
    EACH (function, module->functions) {
        wgsl_hoist((Hoist){module, assigns_swizzle, assign_components}, function);
    }
    wgsl_survey(module);
}
