// Holds the passes to their promise: every expression has a concrete type that agrees with its place.
#include "wgsl/analyse/analyse.h"

static bool are_same(const WgslType *a, const WgslType *b) {
    return a && b && same(a->spelling, b->spelling);
}

static bool agrees_with_kids(const Node *node, const Node *function) {
    const Node *first = node->kid[0];
    const Node *parameter = wgsl_called_function(node) ? node->declaration->kid[KID_LIST] : NULL;
    switch (node->kind) {
    case NODE_NAME:
        return are_same(node->type, node->declaration->type);
    case NODE_CALL:
        for (; parameter && first && are_same(parameter->type, first->type); first = first->next) {
            parameter = parameter->next;
        }
        return !parameter;
    case NODE_ASSIGN:
    case NODE_BINARY:
        if (!first || wgsl_among(node->text, "<< >>")) {
            return true;
        }
        return *node->text ? first->type->scalars == node->kid[1]->type->scalars
                           : are_same(first->type, node->kid[1]->type);
    case NODE_LET:
    case NODE_VAR:
        return !node->kid[KID_VALUE] || are_same(node->type, node->kid[KID_VALUE]->type);
    case NODE_RETURN:
        return !first || are_same(first->type, function->type);
    default:
        return true;
    }
}

// The first node that is not as it should be, or NULL.
static const Node *find_flaw(const Node *list, const Node *parent, const Node *function) {
    for (const Node *node = list; node; node = node->next) {
        for (size_t i = 0; i < wgsl_code_kids(node); i++) {
            const Node *flaw = find_flaw(node->kid[i], node, function);
            if (flaw) {
                return flaw;
            }
        }
        bool needs_type =
            (wgsl_is_expression(node) && parent->kind != NODE_EVALUATE) || node->kind >= NODE_CONST;
        if ((needs_type && (!node->type || wgsl_is_abstract(node->type))) || node->kind == NODE_STRING ||
            !agrees_with_kids(node, function)) {
            return node;
        }
    }
    return NULL;
}

void wgsl_verify_types(Module *module) {
    EACH (function, module->functions) {
        const Node *flaw = find_flaw(function->kid[KID_VALUE], function, function);
        if (flaw) {
            diag_error(module->diags, flaw->at,
                       "Orrery lost track of the type here, which is a fault of its own");
            diag_mend(module->diags, "please report it; meanwhile, spell out the types round this place");
            return;
        }
    }
}
