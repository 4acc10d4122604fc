// Library functions that share a name and differ in their parameters, as WGSL's own do. Only those that are
// chosen are checked.
#include "wgsl/check/checker.h"

static void check_parameters(Module *module, Node *function) {
    EACH (parameter, function->kid[KID_LIST]) {
        if (!parameter->is_checked) {
            wgsl_resolve_within(module, function, parameter->kid[KID_TYPE]);
            wgsl_check_variable(module, parameter);
        }
    }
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

uint64_t wgsl_width_of_call(const Node *function, const Node *arguments) {
    uint64_t width = 1;
    for (bool spreads = wgsl_attribute(function, "componentwise"); spreads && arguments && width == 1;
         arguments = arguments->next) {
        width = wgsl_width(arguments->type);
    }
    return width;
}

// How far an argument is from the type that a `let` would give it. A float never turns into an integer if it
// has the choice.
static unsigned distance(const WgslType *own, const WgslType *wanted) {
    if (own == wanted) {
        return 0;
    }
    if (wgsl_is_float(own) && !wgsl_is_float(wanted)) {
        return 16;
    }
    return wanted->size == sizeof(float) ? 1 + wgsl_is_float(wanted) : 3;
}

// UINT32_MAX if the function does not take them.
static unsigned cost_of(Module *module, const Node *function, const Node *arguments) {
    uint64_t width = wgsl_width_of_call(function, arguments);
    const Node *parameter = function->kid[KID_LIST];
    unsigned cost = 0;
    for (; parameter && arguments; parameter = parameter->next, arguments = arguments->next) {
        bool is_spread = width > 1 && !wgsl_is_scalar(arguments->type);
        if (!wgsl_converts(arguments->type,
                           is_spread ? wgsl_vector(parameter->type, width) : parameter->type)) {
            return UINT32_MAX;
        }
        cost +=
            distance(wgsl_scalar_of(wgsl_default_type(module, arguments)), wgsl_scalar_of(parameter->type));
    }
    return parameter || arguments ? UINT32_MAX : cost;
}

Node *wgsl_choose_overload(Module *module, const Node *call) {
    Text given = {.arena = module->arena};
    EACH (argument, call->kid[0]) {
        if (!argument->type) {
            return NULL;
        }
        text_addf(&given, "%s%s", wgsl_shown(module, argument), argument->next ? ", " : "");
    }
    Node *chosen = NULL;
    unsigned least = UINT32_MAX;
    for (Node *each = call->declaration; each; each = each->global->overload) {
        check_parameters(module, each);
        unsigned cost = cost_of(module, each, call->kid[0]);
        chosen = cost < least ? each : chosen;
        least = cost < least ? cost : least;
    }
    if (!chosen) {
        diag_error(module->diags, call->at, "`%s` does not take (%s)", call->text, text_string(&given));
        wgsl_mend_with_signatures(module, call->declaration);
        return NULL;
    }
    wgsl_enqueue(module, chosen);
    wgsl_check_queue(module);
    return chosen;
}
