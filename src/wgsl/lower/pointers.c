// Takes pointers out of a shader, so that every read and write names its variable. wgpu-native refuses
// pointers to buffers and workgroup memory as arguments, and aborts on one to a part of a variable.
//
// A pointer's `let` is replaced by the place that it names. A function that takes a pointer is copied for
// each place that it is given: the copy takes that place's indices and, if it is in a local variable, a
// pointer to the whole of that.
#include "wgsl/lower/lower.h"

enum { MOST_COPIES = 1024 };

typedef struct Specializer {
    Module *module;
    Map copies;
    Nodes pending; // functions whose calls have yet to be redirected
} Specializer;

static bool is_pointer_let(const Node *node) {
    return node->kind == NODE_LET && wgsl_is(node->type, WGSL_POINTER);
}

static void pin_pointer(Module *module, Node *statement, Chain *before) {
    wgsl_pin(module, statement->kid[KID_VALUE], before);
}

static void substitute(Node *node, void *context) {
    Module *module = context;
    Node *first = node->kid[0];
    if (node->kind == NODE_NAME && is_pointer_let(node->declaration)) {
        Span at = node->at;
        wgsl_replace(node, wgsl_clone(module->arena, node->declaration->kid[KID_VALUE]));
        node->at = at;
    } else if (node->kind == NODE_UNARY && *node->text == '*' && wgsl_is_address(first)) {
        Span at = node->at;
        wgsl_replace(node, first->kid[0]);
        node->at = at;
    } else if ((node->kind == NODE_INDEX || node->kind == NODE_MEMBER) &&
               wgsl_is(first->type, WGSL_POINTER)) {
        node->kid[0] = wgsl_is_address(first) ? first->kid[0]
                                              : wgsl_expression((Builder){module, first->at}, "*$0", first);
    } else if (wgsl_has_statements(node)) {
        for (Node **link = &node->kid[0]; *link;) {
            link = is_pointer_let(*link) ? (wgsl_detach(link), link) : &(*link)->next;
        }
    }
}

static void remove_pointer_lets(Module *module, Node *function) {
    wgsl_hoist((Hoist){module, is_pointer_let, pin_pointer}, function);
    wgsl_walk(function->kid[KID_VALUE], substitute, module);
}

// Spells the way from a variable to a place in `form`, and adds what a copy needs for it to `passed`.
static void describe_place(Module *module, Node *node, Text *form, Chain *passed) {
    Builder builder = {module, node->at};
    if (node->kind == NODE_NAME && node->declaration->global) {
        text_add(form, node->declaration->text);
    } else if (node->kind == NODE_NAME) {
        wgsl_chain(passed, wgsl_expression(builder, node->is_reference ? "&$0" : "$0", node->declaration));
        text_add(form, passed->last->type->spelling);
    } else {
        describe_place(module, node->kid[0], form, passed);
    }
    if (node->kind == NODE_MEMBER) {
        text_addf(form, ".%s", node->text);
    } else if (wgsl_is_cell(node)) {
        text_addf(form, "[%s]", node->kid[1]->type->name);
        wgsl_chain(passed, wgsl_copy(module->arena, node->kid[1]));
    } else if (node->kind == NODE_INDEX) {
        text_add(form, "[]");
        wgsl_chain(passed, wgsl_expression(builder, "u32($0)", node->kid[1]));
    }
}

// The same way, from new parameters.
static Node *rebuild_place(Builder builder, const Node *node, Chain *parameters) {
    if (node->kind == NODE_NAME && node->declaration->global) {
        return wgsl_build_name(builder, node->declaration);
    }
    if (node->kind == NODE_NAME) {
        const WgslType *type =
            node->is_reference ? wgsl_pointer(builder.module->arena, node->type) : node->type;
        wgsl_chain(parameters, wgsl_build_parameter(builder, type));
        return wgsl_expression(builder, "*$0", parameters->last);
    }
    Node *base = rebuild_place(builder, node->kid[0], parameters);
    if (node->kind == NODE_INDEX) {
        wgsl_chain(parameters, wgsl_build_parameter(builder, wgsl_is_cell(node) ? node->kid[1]->type
                                                                                : wgsl_scalar(WGSL_U32)));
        return wgsl_expression(builder, "$0[$1]", base, parameters->last);
    }
    return node->kind == NODE_MEMBER ? wgsl_build_member(builder, base, node->text) : base;
}

static Node *copy_function(Module *module, const Node *function, const Node *argument) {
    Chain parameters = {0};
    Chain body = {0};
    EACH (parameter, function->kid[KID_LIST]) {
        Builder builder = {module, parameter->at};
        if (wgsl_is(parameter->type, WGSL_POINTER)) {
            parameter->copy =
                wgsl_statements(builder, "let place = &$0;", rebuild_place(builder, argument, &parameters));
            wgsl_chain(&body, parameter->copy);
        } else {
            parameter->copy = wgsl_copy(module->arena, parameter);
            wgsl_chain(&parameters, parameter->copy);
        }
        argument = argument->next;
    }
    wgsl_chain(&body, wgsl_clone(module->arena, function->kid[KID_VALUE])->kid[0]);
    Node *copy = wgsl_build_function((Builder){module, function->at}, function->name->text, parameters.first,
                                     function->type, body.first);
    copy->global->unit = function->global->unit;
    remove_pointer_lets(module, copy);
    return copy;
}

static bool takes_pointer(const Node *function) {
    EACH (parameter, function ? function->kid[KID_LIST] : NULL) {
        if (wgsl_is(parameter->type, WGSL_POINTER)) {
            return true;
        }
    }
    return false;
}

static void redirect_call(Node *call, void *context) {
    Specializer *specializer = context;
    Module *module = specializer->module;
    const Node *function = wgsl_called_function(call);
    if (!takes_pointer(function)) {
        return;
    }
    Text key = {.arena = module->arena};
    Chain arguments = {0};
    text_add(&key, function->text);
    EACH (argument, call->kid[0]) {
        text_add(&key, " ");
        if (wgsl_is(argument->type, WGSL_POINTER)) {
            describe_place(module, argument, &key, &arguments);
        } else {
            wgsl_chain(&arguments, wgsl_copy(module->arena, argument));
        }
    }
    Node *copy = map_get(&specializer->copies, key.bytes, key.length);
    if (!copy && specializer->copies.count == MOST_COPIES) {
        diag_error(module->diags, call->at, "functions are given pointers to more than %d different places",
                   MOST_COPIES);
        diag_mend(module->diags, "pass indices, or values");
        return;
    }
    if (!copy) {
        copy = copy_function(module, function, call->kid[0]);
        map_put(&specializer->copies, key.bytes, key.length, copy);
        LIST_ADD(module->arena, specializer->pending, copy);
    }
    call->declaration = copy;
    call->kid[0] = arguments.first;
}

void wgsl_lower_pointers(Module *module) {
    Specializer specializer = {.module = module, .copies = {.arena = module->arena}};
    EACH (function, module->functions) {
        if (!takes_pointer(function)) {
            remove_pointer_lets(module, function);
            LIST_ADD(module->arena, specializer.pending, function);
        }
    }
    for (size_t i = 0; i < specializer.pending.count; i++) {
        wgsl_walk(specializer.pending.items[i]->kid[KID_VALUE], redirect_call, &specializer);
    }
    wgsl_survey(module);
}
