// Matches the shader's variables to the schema's bindings.
#include "wgsl/passes.h"

static const char refresh[] =
    "run `orrery skeleton --write`, or delete the declarations and Orrery will supply them";

bool wgsl_is_bound(const Node *global) {
    return global->kind == NODE_VAR && global->global->unit != UNIT_LIBRARY &&
           wgsl_among(wgsl_space_of(global), "uniform storage handle");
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

const WgslBinding *wgsl_binding_named(const WgslInterface *interface, const char *name) {
    for (size_t i = 0; i < interface->binding_count; i++) {
        if (same(interface->bindings[i].name, name)) {
            return &interface->bindings[i];
        }
    }
    return NULL;
}

static Misreading compare_variable(Module *module, const Node *variable, const WgslBinding *binding) {
    static const char *const spaces[] = {"uniform", "storage", "storage", "handle"};
    static const char *const kinds[] = {"a uniform", "storage", "storage", "a texture or sampler"};
    Arena *arena = module->arena;
    const char *name = variable->name->text;
    const WgslBinding *namesake = wgsl_binding_named(module->interface, name);
    Misreading found = {0};
    if (namesake && namesake != binding) {
        found.message = arena_format(
            arena, "the schema puts `%s` at @group(%u) @binding(%u)%s", name, namesake->group,
            namesake->binding, binding ? arena_format(arena, "; here it would be `%s`", binding->name) : "");
    } else if (!binding) {
        found.message =
            arena_format(arena, "the schema binds nothing for `%s` at this @group and @binding", name);
    } else if (!same(wgsl_space_of(variable), spaces[binding->space])) {
        found.message = arena_format(arena, "the schema binds `%s` here, which is %s", binding->name,
                                     kinds[binding->space]);
    } else {
        found = wgsl_compare_view(module, variable->type, binding);
    }
    return found;
}

// A compute shader that declares `read_write` itself may write, whatever the schema says.
static void report_access(Module *module, const Node *variable) {
    const Node *access = variable->kid[KID_LIST]->next;
    const char *message = arena_format(module->arena, "%s `%s`, but the schema binds it read-only",
                                       variable->is_written ? "the shader writes to" : "there are atomics in",
                                       variable->name->text);
    if (!module->interface->is_render && access && access->name && same(access->text, "read_write")) {
        diag_warning(module->diags, variable->name_at, "%s", message);
    } else {
        diag_error(module->diags, variable->name_at, "%s", message);
    }
    diag_mend(module->diags, "give its binding `access: \"read_write\"` in the schema");
}

static void use_binding(Module *module, Node *variable, const WgslBinding *binding, WgslUse *use) {
    bool needs_writing = variable->is_written || (variable->type && variable->type->has_atomic);
    if (use->used) {
        diag_error(module->diags, variable->name_at, "`%s` and another variable are both bound to `%s`",
                   variable->name->text, binding->name);
    } else if (needs_writing && binding->space == WGSL_STORAGE_READ) {
        report_access(module, variable);
    }
    *use = (WgslUse){.used = true, .written = needs_writing};
    variable->global->binding = binding;
    if (binding->space == WGSL_STORAGE_READ || binding->space == WGSL_STORAGE_READ_WRITE) {
        bool is_writable = needs_writing || binding->space == WGSL_STORAGE_READ_WRITE;
        variable->kid[KID_LIST]->next =
            wgsl_text(module->arena, variable->at, is_writable ? "read_write" : "read", NULL, NULL);
    }
}

void wgsl_match_interface(Module *module) {
    const WgslInterface *interface = module->interface;
    WgslUse *uses = ARENA_ARRAY(module->arena, WgslUse, interface->binding_count);
    module->program->uses = uses;
    for (size_t i = 0; i < module->queue.count; i++) {
        Node *variable = module->queue.items[i];
        if (!wgsl_is_bound(variable)) {
            continue;
        }
        bool is_used = variable->global->is_reached;
        if (same(wgsl_space_of(variable), "handle") && !wgsl_is(variable->type, WGSL_HANDLE)) {
            diag_error(module->diags, variable->name_at,
                       "`%s` is outside a function, so it needs an address space", variable->name->text);
            diag_mend(module->diags,
                      "write `var<private>`, `var<workgroup>`, `var<uniform>` or `var<storage>`");
            continue;
        }
        const WgslBinding *binding = wgsl_binding_at(interface, variable);
        Misreading found = compare_variable(module, variable, binding);
        Span at = found.at.source ? found.at : variable->name_at;
        bool is_refused = found.message && is_used && !found.is_harmless;
        if (is_refused) {
            diag_error(module->diags, at, "%s", found.message);
        } else if (found.message) {
            diag_warning(module->diags, at, "%s", found.message);
        }
        if (found.message) {
            diag_mend(module->diags, "%s%s",
                      binding ? "" : "add it to the shader's `bindings` in the schema, or ", refresh);
        }
        if (is_used && !is_refused) {
            use_binding(module, variable, binding, &uses[binding - interface->bindings]);
        }
    }
}
