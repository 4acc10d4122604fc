#include "wgsl/module.h"

#include "wgsl/predeclared.h"

Module *wgsl_module(Arena *arena, Diags *diags) {
    Module *module = ARENA_NEW(arena, Module);
    *module = (Module){.arena = arena,
                       .diags = diags,
                       .names = {.arena = arena},
                       .files = {.arena = arena},
                       .helpers = {.arena = arena},
                       .helper_names = {.arena = arena}};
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

bool wgsl_needs_helper(Module *module, const char *name) {
    bool is_new = !map_get(&module->helper_names, name, strlen(name));
    map_put(&module->helper_names, name, strlen(name), module);
    return is_new;
}

void wgsl_unportable(Module *module, Span at, const char *message) {
    if (module->options.for_browser) {
        diag_error(module->diags, at, "%s", message);
    } else {
        diag_warning(module->diags, at, "%s, which browsers refuse", message);
    }
}
