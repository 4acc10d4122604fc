#include "wgsl/tree/module.h"

Module *wgsl_module(Arena *arena, Diags *diags) {
    Module *module = ARENA_NEW(arena, Module);
    *module = (Module){.arena = arena,
                       .diags = diags,
                       .names = {.arena = arena},
                       .files = {.arena = arena},
                       .helpers = {.arena = arena},
                       .surveys = VISIT_TO_CHECK};
    return module;
}

Name *wgsl_name(Module *module, const char *text, size_t length) {
    Name *name = map_get(&module->names, text, length);
    if (!name) {
        name = ARENA_NEW(module->arena, Name);
        name->text = arena_copy(module->arena, text, length);
        name->is_reserved = wgsl_is_reserved(name->text);
        name->predeclared = name->is_reserved ? NULL : wgsl_predeclared(name->text);
        map_put(&module->names, text, length, name);
        LIST_ADD(module->arena, module->name_list, name);
    }
    return name;
}

const char *wgsl_fresh_name(Module *module, const char *purpose) {
    return arena_format(module->arena, "orrery_%s_%u", purpose, module->serial++);
}

const Node *wgsl_struct_declaration(const Module *module, const WgslType *type) {
    const Name *name =
        type->kind == WGSL_STRUCT ? map_get(&module->names, type->name, strlen(type->name)) : NULL;
    for (Unit unit = 0; name && unit < UNIT_COUNT; unit++) {
        if (name->global[unit] && name->global[unit]->kind == NODE_STRUCT &&
            name->global[unit]->type == type) {
            return name->global[unit];
        }
    }
    return NULL;
}

const WgslConstant *wgsl_constant_named(const WgslInterface *interface, const char *name) {
    for (size_t i = 0; i < interface->constant_count; i++) {
        if (same(interface->constants[i].name, name)) {
            return &interface->constants[i];
        }
    }
    return NULL;
}

const WgslBinding *wgsl_binding_named(const WgslInterface *interface, const char *name) {
    for (size_t i = 0; i < interface->binding_count; i++) {
        if (same(interface->bindings[i].name, name)) {
            return &interface->bindings[i];
        }
    }
    return NULL;
}

static int64_t number_in(const Node *variable, const char *name) {
    const Node *attribute = wgsl_attribute(variable, name);
    return attribute ? wgsl_natural(attribute->kid[0]) : -1;
}

const WgslBinding *wgsl_binding_at(const WgslInterface *interface, const Node *variable) {
    int64_t group = number_in(variable, "group");
    int64_t number = number_in(variable, "binding");
    for (size_t i = 0; i < interface->binding_count; i++) {
        if (interface->bindings[i].group == group && interface->bindings[i].binding == number) {
            return &interface->bindings[i];
        }
    }
    return NULL;
}

bool wgsl_schema_declares(const WgslInterface *interface, const char *name) {
    return wgsl_binding_named(interface, name) || wgsl_constant_named(interface, name) ||
           (interface->types && wgsl_types_declared(interface->types, name));
}

void wgsl_unportable(Module *module, Span at, const char *message) {
    if (module->options.for_browser) {
        diag_error(module->diags, at, "%s", message);
    } else {
        diag_warning(module->diags, at, "%s, which browsers refuse", message);
    }
}

uint32_t wgsl_lane_count(const Module *module) {
    const uint32_t *size = module->program->workgroup_size;
    return size[0] * size[1] * size[2];
}

static void report_cycle(Module *module, const Node *user, const Node *used) {
    if (user == used) {
        diag_error(module->diags, user->name_at, "`%s` uses itself", user->name->text);
    } else {
        diag_error(module->diags, user->name_at, "`%s` uses `%s`, which leads back to it", user->name->text,
                   used->name->text);
    }
    if (user->kind == NODE_FUNCTION) {
        diag_mend(module->diags, "WGSL has no recursion: use a loop");
    }
}

typedef struct Step {
    Node *node;
    size_t next_use;
} Step;

static Step enter(const Visit *visit, Node *global) {
    global->global->entered = visit->number;
    if (visit->enter) {
        visit->enter(visit->module, global);
    }
    return (Step){global, 0};
}

// Depth first, on a stack of its own because chains of declarations can be long.
void wgsl_visit_in_order(const Visit *visit, Node *start) {
    Module *module = visit->module;
    LIST(Step) path = {0};
    if (start->global->entered < visit->number) {
        LIST_ADD(module->arena, path, enter(visit, start));
    }
    while (path.count) {
        Step *top = &path.items[path.count - 1];
        Global *global = top->node->global;
        if (top->next_use == global->uses.count) {
            global->left = visit->number;
            visit->leave(module, top->node);
            path.count--;
            continue;
        }
        Node *used = global->uses.items[top->next_use++];
        if (used->global->entered < visit->number) {
            LIST_ADD(module->arena, path, enter(visit, used));
        } else if (used->global->left < visit->number) {
            report_cycle(module, top->node, used);
        }
    }
}
