// The schema's types: a module that holds only structs and aliases.
#include "wgsl/check/check.h"
#include "wgsl/parse/parse.h"

#include <ctype.h>

struct WgslTypes {
    Module *module;
};

WgslTypes *wgsl_types_parse(Arena *arena, const Source *source, Diags *diags) {
    WgslTypes *types = ARENA_NEW(arena, WgslTypes);
    Module *module = types->module = wgsl_module(arena, diags);
    size_t errors = diags->error_count;
    if (source && !wgsl_parse(module, source, UNIT_AUTHOR, NULL)) {
        return NULL;
    }
    for (size_t i = 0; i < module->declared.count; i++) {
        Node *node = module->declared.items[i];
        if (node->kind != NODE_STRUCT && node->kind != NODE_ALIAS && node->kind != NODE_CONST) {
            diag_error(diags, node->at, "only structs, aliases and constants can be declared here");
        }
        wgsl_enqueue(module, node);
    }
    wgsl_check_queue(module);
    return diags->error_count == errors ? types : NULL;
}

const WgslType *wgsl_types_find(WgslTypes *types, const char *spelling, Span at, Diags *diags) {
    Module *module = types->module;
    size_t errors = diags->error_count;
    module->diags = diags;
    Node *name = wgsl_parse_type(module, spelling, at);
    if (!name) {
        return NULL;
    }
    wgsl_resolve_within(module, &(Node){.global = &(Global){0}}, name);
    const WgslType *type = wgsl_check_type(module, name);
    if (diags->error_count == errors && (!type || type->kind == WGSL_POINTER)) {
        diag_error(diags, at, "a resource cannot hold `%s`", spelling);
    }
    return diags->error_count == errors ? type : NULL;
}

const WgslType *wgsl_types_declared(const WgslTypes *types, const char *name) {
    const Name *found = map_get(&types->module->names, name, strlen(name));
    const Node *node = found ? found->global[UNIT_AUTHOR] : NULL;
    return node && (node->kind == NODE_STRUCT || node->kind == NODE_ALIAS) ? node->type : NULL;
}

const WgslType *wgsl_types_array(WgslTypes *types, const WgslType *element, uint64_t count) {
    return wgsl_array(types->module->arena, element, count);
}

const WgslType *wgsl_types_struct(WgslTypes *types, const char *name, const WgslMember *members, size_t count,
                                  bool uniform) {
    Module *module = types->module;
    Name *word = wgsl_name(module, name, strlen(name));
    const WgslType *type = wgsl_struct(module->arena, word->text, members, count);
    if (type && !word->global[UNIT_AUTHOR]) {
        Node *node = word->global[UNIT_AUTHOR] = ARENA_NEW(module->arena, Node);
        *node = (Node){
            .kind = NODE_STRUCT, .name = word, .type = type, .global = ARENA_NEW(module->arena, Global)};
        *node->global = (Global){.is_queued = true, .entered = VISIT_TO_CHECK, .left = VISIT_TO_CHECK};
    }
    return uniform ? wgsl_uniform_layout(module->arena, type) : type;
}

bool wgsl_is_identifier(const char *name) {
    for (const char *letter = name; *letter; letter++) {
        if (!isalnum((unsigned char)*letter) && *letter != '_' && (unsigned char)*letter < 0x80) {
            return false;
        }
    }
    return *name && !isdigit((unsigned char)*name) && !starts_with(name, "__") && !wgsl_is_reserved(name);
}

bool wgsl_is_reserved_name(const char *name) {
    return *name != '_' && wgsl_is_reserved(name);
}
