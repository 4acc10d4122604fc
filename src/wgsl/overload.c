// Library functions that share a name and differ in their parameters, as WGSL's own do.
#include "wgsl/module.h"

Node *wgsl_use_overloads(Module *module, Node *owner, Node *last) {
    // One may call those declared before it, which rules out a cycle.
    if (owner->name == last->name && owner->global->overload) {
        last = owner->global->overload;
    }
    for (Node *each = last; each; each = each->global->overload) {
        wgsl_enqueue(module, each);
        LIST_ADD(module->arena, owner->global->uses, each);
    }
    return last;
}

void wgsl_forget_overloads(Node *function) {
    Nodes *uses = &function->global->uses;
    size_t kept = 0;
    for (size_t i = 0; i < uses->count; i++) {
        if (!uses->items[i]->global->is_overloaded) {
            uses->items[kept++] = uses->items[i];
        }
    }
    uses->count = kept;
}

void wgsl_mend_with_signatures(Module *module, const Node *function) {
    Text text = {.arena = module->arena};
    for (; function; function = function->global->overload) {
        text_addf(&text, "`%s(", function->name->text);
        EACH (parameter, function->kid[KID_LIST]) {
            text_addf(&text, "%s: %s%s", parameter->name->text,
                      parameter->type ? parameter->type->name : "...", parameter->next ? ", " : "");
        }
        text_add(&text, function->global->overload ? ")` or " : ")`");
    }
    diag_mend(module->diags, "call it as %s", text_string(&text));
}

static bool takes(const Node *function, const Node *arguments) {
    const Node *parameter = function->kid[KID_LIST];
    for (; parameter && arguments && wgsl_converts(arguments->type, parameter->type);
         arguments = arguments->next) {
        parameter = parameter->next;
    }
    return !parameter && !arguments;
}

const Node *wgsl_choose_overload(Module *module, Node *owner, Node *call) {
    Node *name = call->kid[0];
    const Node *arguments = call->kid[1];
    Node *chosen = NULL;
    // A literal suits several, and is taken as a `let` would take it.
    for (Node *each = name->declaration; each; each = each->global->overload) {
        if (takes(each, arguments) && (!chosen || wgsl_converts(wgsl_concrete(module->arena, arguments->type),
                                                                each->kid[KID_LIST]->type))) {
            chosen = each;
        }
    }
    if (!chosen) {
        Text given = {.arena = module->arena};
        for (const Node *argument = arguments; argument; argument = argument->next) {
            const WgslType *type = wgsl_concrete(module->arena, argument->type);
            text_addf(&given, "%s%s", type ? type->name : "...", argument->next ? ", " : "");
        }
        diag_error(module->diags, call->at, "`%s` does not take (%s)", name->text, text_string(&given));
        wgsl_mend_with_signatures(module, name->declaration);
        return NULL;
    }
    name->declaration = chosen;
    if (owner) {
        LIST_ADD(module->arena, owner->global->uses, chosen);
    }
    return chosen;
}
