// Code that compiles but is unlikely to do what was meant.
#include "wgsl/analyse/analyse.h"

static void check_position(Module *module, Span at, const Value *position) {
    if (position && wgsl_item(position, 3)->real == 0) {
        diag_warning(module->diags, at,
                     "a position whose w is 0 divides by zero, and some drivers then draw nothing");
        diag_mend(module->diags, "to hide a vertex, put it outside the view: `vec4f(2.0, 2.0, 2.0, 1.0)`");
    }
}

static void check_vertex(Node *node, void *context) {
    Module *module = context;
    const Node *result = module->entry[STAGE_VERTEX]->kid[KID_TYPE];
    const Node *output = wgsl_struct_declaration(module, result->type);
    if (node->kind == NODE_RETURN && !output) {
        check_position(module, node->kid[0]->at, node->kid[0]->value);
    }
    const Node *target = node->kind == NODE_ASSIGN && !*node->text ? node->kid[0] : NULL;
    const Node *argument = node->kind == NODE_CONSTRUCT && node->type == result->type ? node->kid[0] : NULL;
    const Value *whole = wgsl_is_constant(node) && node->type == result->type ? node->value : NULL;
    uint64_t index = 0;
    EACH (field, output ? output->kid[KID_LIST] : NULL) {
        bool is_position = same(wgsl_builtin_of(field), "position");
        if (is_position && target && target->kind == NODE_MEMBER && target->kid[0]->type == result->type &&
            same(target->text, field->text)) {
            check_position(module, node->kid[1]->at, node->kid[1]->value);
        } else if (is_position && argument) {
            check_position(module, argument->at, argument->value);
        } else if (is_position && whole) {
            check_position(module, node->at, wgsl_item(whole, index));
        }
        argument = argument ? argument->next : NULL;
        index++;
    }
}

void wgsl_check_traps(Module *module) {
    if (module->entry[STAGE_VERTEX]) {
        wgsl_walk(module->entry[STAGE_VERTEX]->kid[KID_VALUE], check_vertex, module);
    }
}
