// wgpu-native refuses pointers to storage, uniform and workgroup memory as arguments, and aborts on a pointer
// to a part of a variable. Each function that takes a pointer is copied for each place that it is given: the
// copy takes that place's indices, and its whole variable if that is a local one, and makes the pointer
// itself.
#include "wgsl/passes.h"

enum { MOST_COPIES = 1024 };

typedef struct Specializer {
    Module *module;
    Map copies;
} Specializer;

static bool takes_pointer(const Node *parameter) {
    return wgsl_is(parameter->type, WGSL_POINTER);
}

// Of a local variable, or of the one that a parameter points at.
static const WgslType *whole_type(const Node *root) {
    return root->kind == NODE_PARAMETER ? root->type->element : root->type;
}

static bool needs_copies(const Node *function) {
    EACH (parameter, function ? function->kid[KID_LIST] : NULL) {
        if (takes_pointer(parameter)) {
            return true;
        }
    }
    return false;
}

// Follows a pointer back to its variable, spelling the way in `form` and adding what the copy takes to
// `passed`.
static bool trace(Arena *arena, Node *node, Text *form, Chain *passed, unsigned depth) {
    if (depth > WGSL_MAX_HEIGHT) {
        return false;
    }
    const Node *declaration = node->kind == NODE_NAME ? node->declaration : NULL;
    if (declaration && declaration->global) {
        text_add(form, declaration->text);
        return true;
    }
    if (declaration && declaration->kind == NODE_LET) {
        return trace(arena, declaration->kid[KID_VALUE], form, passed, depth + 1);
    }
    if (declaration && whole_type(declaration)) {
        text_addf(form, "(%s)", whole_type(declaration)->spelling);
        wgsl_chain(passed, wgsl_text(arena, node->at, declaration->kind == NODE_VAR ? "&$0" : "$0",
                                     wgsl_copy(arena, node), NULL));
        return true;
    }
    if ((node->kind != NODE_INDEX && node->kind != NODE_MEMBER && node->kind != NODE_UNARY) ||
        !trace(arena, node->kid[0], form, passed, depth + 1)) {
        return false;
    }
    if (node->kind == NODE_MEMBER) {
        text_addf(form, ".%s", node->text);
    }
    if (node->kind == NODE_INDEX) {
        text_add(form, "[]");
        wgsl_chain(passed, wgsl_text(arena, node->at, "u32($0)", node->kid[1], NULL));
    }
    return true;
}

// Adds a parameter that points at a local variable like the named one, and returns a reference through it.
static Node *take_whole(Module *module, const Node *name, Chain *parameters) {
    Arena *arena = module->arena;
    const WgslType *type = whole_type(name->declaration);
    Node *spelling =
        wgsl_text(arena, name->at, arena_format(arena, "ptr<function, %s>", type->spelling), NULL, NULL);
    Node *parameter = wgsl_node(arena, NODE_PARAMETER, name->at, spelling, NULL);
    parameter->text = wgsl_fresh_name(module, "whole");
    parameter->type = wgsl_pointer(arena, type);
    wgsl_chain(parameters, parameter);
    Node *reference = wgsl_node(arena, NODE_UNARY, name->at, wgsl_copy(arena, name), NULL);
    reference->text = "*";
    reference->kid[0]->declaration = parameter;
    return reference;
}

// The same way as a tree, whose indices are new parameters.
static Node *rebuild(Module *module, const Node *node, Chain *parameters) {
    Arena *arena = module->arena;
    if (node->kind == NODE_UNARY) {
        return rebuild(module, node->kid[0], parameters);
    }
    if (node->kind == NODE_NAME && !node->declaration->global) {
        return node->declaration->kind == NODE_LET
                   ? rebuild(module, node->declaration->kid[KID_VALUE], parameters)
                   : take_whole(module, node, parameters);
    }
    Node *copy = wgsl_copy(arena, node);
    copy->kid[0] = node->kid[0] ? rebuild(module, node->kid[0], parameters) : NULL;
    if (node->kind == NODE_INDEX) {
        copy->kid[1] = wgsl_text(arena, node->at, wgsl_fresh_name(module, "index"), NULL, NULL);
        wgsl_chain(parameters, wgsl_text(arena, node->at, "$0: u32", copy->kid[1], NULL));
    }
    return copy;
}

// While a function is copied, each of its declarations holds its copy in `copy`.
static Node *copy_tree(Arena *arena, Node *list) {
    Chain copies = {0};
    EACH (node, list) {
        Node *copy = wgsl_copy(arena, node);
        for (size_t i = 0; i < NODE_KIDS; i++) {
            copy->kid[i] = copy_tree(arena, node->kid[i]);
        }
        if (node->kind == NODE_LET) {
            node->copy = copy;
        }
        if (node->kind == NODE_NAME && node->declaration && node->declaration->copy) {
            copy->declaration = node->declaration->copy;
        }
        wgsl_chain(&copies, copy);
    }
    return copies.first;
}

static Node *copy_function(Module *module, const Node *function, const Node *argument) {
    Arena *arena = module->arena;
    Chain parameters = {0};
    Chain body = {0};
    EACH (parameter, function->kid[KID_LIST]) {
        if (takes_pointer(parameter)) {
            Node *address =
                wgsl_node(arena, NODE_UNARY, parameter->at, rebuild(module, argument, &parameters), NULL);
            address->text = "&";
            parameter->copy = wgsl_node(arena, NODE_LET, parameter->at, NULL, address);
            parameter->copy->text = wgsl_fresh_name(module, "pointer");
            wgsl_chain(&body, parameter->copy);
        } else {
            wgsl_chain(&parameters, wgsl_copy(arena, parameter));
        }
        argument = argument->next;
    }
    wgsl_chain(&body, copy_tree(arena, function->kid[KID_VALUE]->kid[0]));
    Node *copy = wgsl_copy(arena, function);
    copy->text = wgsl_fresh_name(module, function->name->text);
    copy->kid[KID_LIST] = parameters.first;
    copy->kid[KID_VALUE] = wgsl_node(arena, NODE_BLOCK, function->at, body.first, NULL);
    copy->global = ARENA_NEW(arena, Global);
    copy->global->is_reached = true;
    return copy;
}

static void specialize_call(Node *call, void *context) {
    Specializer *specializer = context;
    Module *module = specializer->module;
    const Node *function = wgsl_called_function(call);
    if (!needs_copies(function)) {
        return;
    }
    Text key = {.arena = module->arena};
    Chain arguments = {0};
    const Node *parameter = function->kid[KID_LIST];
    text_add(&key, function->text);
    EACH (argument, call->kid[1]) {
        text_add(&key, " ");
        if (!takes_pointer(parameter)) {
            wgsl_chain(&arguments, wgsl_copy(module->arena, argument));
        } else if (!trace(module->arena, argument, &key, &arguments, 0)) {
            diag_error(module->diags, argument->at, "parameter `%s` needs a pointer into a variable",
                       parameter->name->text);
            return;
        }
        parameter = parameter->next;
    }
    Node *copy = map_get(&specializer->copies, key.bytes, key.length);
    if (!copy && specializer->copies.count == MOST_COPIES) {
        diag_error(module->diags, call->at, "functions are given pointers to more than %d different places",
                   MOST_COPIES);
        return;
    }
    if (!copy) {
        copy = copy_function(module, function, call->kid[1]);
        map_put(&specializer->copies, key.bytes, key.length, copy);
        LIST_ADD(module->arena, module->ordered, copy);
    }
    call->kid[0] = wgsl_copy(module->arena, call->kid[0]);
    call->kid[0]->declaration = copy;
    call->kid[1] = arguments.first;
}

static bool names_place(const Node *statement) {
    return statement->kind == NODE_LET && statement->declaration;
}

// So that a pointer's indices can be passed on later, with the values that they had when it was made.
static void pin_pointer(Hoist *hoist, Node *statement, Chain *before) {
    wgsl_pin(hoist->module, statement->kid[KID_VALUE], before);
}

void wgsl_specialize_pointers(Module *module) {
    bool has_any = false;
    for (size_t i = 0; i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        if (node->kind != NODE_FUNCTION || !node->global->is_reached) {
            continue;
        }
        node->global->is_reached = !needs_copies(node);
        has_any |= !node->global->is_reached;
        if (has_any) {
            wgsl_hoist(&(Hoist){module, names_place, pin_pointer}, node);
        }
    }
    Specializer specializer = {.module = module, .copies = {.arena = module->arena}};
    for (size_t i = 0; has_any && i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        if (node->kind == NODE_FUNCTION && node->global->is_reached) {
            wgsl_walk(node->kid[KID_VALUE], specialize_call, &specializer);
        }
    }
    module->checked = module->ordered.count; // the copies need no checking
}
