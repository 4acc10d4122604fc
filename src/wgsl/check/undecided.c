// `var x = N;` and `select(A, B, c)` come from the schema's numbers but are not constants, so they need one
// type. The first use that asks for one decides, for all that is connected to them by operators and
// assignments.
#include "wgsl/check/checker.h"

typedef struct Undecided {
    Nodes members;
    bool has_float;      // some number in it is written as a float, or has a fraction
    const Node *product; // a multiplication or division, whose result would depend on the choice
} Undecided;

static void join(Module *module, Node *node, Undecided *group) {
    Undecided *own = node->undecided;
    if (!group || own == group) {
        return;
    }
    Undecided *kept = own->members.count > group->members.count ? own : group;
    Undecided *merged = kept == own ? group : own;
    for (size_t i = 0; i < merged->members.count; i++) {
        merged->members.items[i]->undecided = kept;
        LIST_ADD(module->arena, kept->members, merged->members.items[i]);
    }
    kept->has_float |= merged->has_float;
    kept->product = kept->product ? kept->product : merged->product;
}

void wgsl_defer(Module *module, Node *node) {
    node->undecided = ARENA_NEW(module->arena, Undecided);
    LIST_ADD(module->arena, node->undecided->members, node);
    LIST_ADD(module->arena, module->undecided, node);
    if ((node->kind == NODE_BINARY || node->kind == NODE_ASSIGN) && *node->text &&
        strchr("*/", *node->text)) {
        node->undecided->product = node;
    }
    join(module, node, node->kind == NODE_NAME ? node->declaration->undecided : NULL);
    for (size_t i = 0; i < 2; i++) {
        EACH (kid, node->kid[i]) {
            if (!wgsl_holds(kid->type, WGSL_NUMBER)) {
                continue;
            }
            join(module, node, kid->undecided);
            node->undecided->has_float |=
                wgsl_is_constant(kid) && wgsl_holds(wgsl_default_type(module, kid), WGSL_F32);
        }
    }
}

bool wgsl_leans_to_float(const Node *undecided) {
    return undecided->undecided->has_float;
}

static const Node *first_declaration(const Undecided *group) {
    const Node *first = NULL;
    for (size_t i = 0; i < group->members.count; i++) {
        const Node *member = group->members.items[i];
        first =
            member->kind >= NODE_CONST && (!first || member->at.offset < first->at.offset) ? member : first;
    }
    return first;
}

static void report_ambiguous(Module *module, const Undecided *group) {
    const Node *declaration = first_declaration(group);
    if (!declaration) {
        diag_error(module->diags, group->product->at,
                   "this could work in integers or in floats, and nothing here says which");
        diag_mend(module->diags, "put `f32(...)` or `i32(...)` round one of the schema's numbers in it");
        return;
    }
    const char *keyword = declaration->kind == NODE_LET ? "let" : "var";
    const char *name = declaration->name->text;
    const WgslType *floats = wgsl_with_scalar(module->arena, declaration->type, wgsl_scalar(WGSL_F32));
    diag_error(module->diags, declaration->name_at,
               "`%s` could be an integer or a float, which %s differently, and nothing here says which", name,
               *group->product->text == '/' ? "divide" : "overflow");
    diag_mend(module->diags, "declare it as `%s %s: %s` or `%s %s: %s`", keyword, name, floats->name, keyword,
              name, wgsl_concrete(module->arena, declaration->type)->name);
}

void wgsl_decide(Module *module, Node *node, const WgslType *scalar) {
    const Undecided *group = node->undecided;
    bool is_integer_by_default = !scalar && !group->has_float;
    if (is_integer_by_default && group->product) {
        report_ambiguous(module, group);
    }
    scalar = scalar ? scalar : wgsl_scalar(group->has_float ? WGSL_F32 : WGSL_I32);
    for (size_t i = 0; i < group->members.count; i++) {
        Node *member = group->members.items[i];
        member->undecided = NULL;
        if (wgsl_holds(member->type, WGSL_NUMBER)) {
            member->type = wgsl_with_scalar(module->arena, member->type, scalar);
        }
        for (size_t k = 0; k < 2; k++) {
            EACH (kid, member->kid[k]) {
                if (wgsl_is_constant(kid) && wgsl_holds(kid->type, WGSL_NUMBER) &&
                    (!is_integer_by_default || wgsl_check_unambiguous(module, kid))) {
                    wgsl_coerce_scalar(module, kid, scalar);
                }
            }
        }
    }
}

void wgsl_decide_rest(Module *module) {
    for (size_t i = 0; i < module->undecided.count; i++) {
        if (module->undecided.items[i]->undecided) {
            wgsl_decide(module, module->undecided.items[i], NULL);
        }
    }
    module->undecided.count = 0;
}
