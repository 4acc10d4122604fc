// Writes the declarations of a skeleton, and brings those in a file up to date.
#include "wgsl/load/load.h"

static const char *start_of(const Node *node) {
    return node->at.source->text + node->at.offset;
}

static const char *end_of(const Node *node) {
    return start_of(node) + node->at.length;
}

// `text` itself if no comment starts there.
static const char *past_comment(const char *text) {
    if (starts_with(text, "//")) {
        return text + strcspn(text, "\n");
    }
    for (int depth = 0; *text && (depth || starts_with(text, "/*")); text++) {
        if (starts_with(text, "/*") || starts_with(text, "*/")) {
            depth += *text++ == '/' ? 1 : -1;
        }
    }
    return text;
}

// Past comments, and any of the `characters`.
static const char *past_all(const char *text, const char *characters) {
    for (const char *start = NULL; text != start;) {
        start = text;
        text = past_comment(text + strspn(text, characters));
    }
    return text;
}

static const char *line_end(const char *text) {
    return past_all(text, ", \t");
}

// What lies between two fields is comments, spaces and a comma.
static void write_comments(const char *from, const char *to, bool on_own_lines, Text *out) {
    while (from < to) {
        const char *end = past_comment(from);
        if (end != from) {
            text_addf(out, on_own_lines ? "    %.*s\n" : " %.*s", (int)(end - from), from);
        }
        from = end + (end == from);
    }
}

// A shader's own `atomic<u32>` stays, since the schema need not say so.
static const WgslType *type_kept(Module *module, const WgslMember *member, const Node *former) {
    bool is_kept = former && former->type && former->type->has_atomic &&
                   wgsl_reads_alike(module, former->type, member->type);
    return is_kept ? former->type : member->type;
}

static void write_field(const WgslMember *member, const WgslType *type, Text *out) {
    text_add(out, "    ");
    if (member->align) {
        text_addf(out, "@align(%u) ", (unsigned)member->align);
    }
    if (member->size) {
        text_addf(out, "@size(%u) ", (unsigned)member->size);
    }
    text_addf(out, "%s%s: %s,", member->name, wgsl_is_reserved(member->name) ? "_" : "", type->name);
}

// The comments above and beside each field of `former` stay with it.
static void write_struct_over(Module *module, const WgslType *type, const Node *former, Text *out) {
    const char *opening =
        past_all(former->name_at.source->text + former->name_at.offset + former->name_at.length, " \t\n") + 1;
    const char *last_line = opening;
    text_addf(out, "struct %s {", type->name);
    write_comments(opening, line_end(opening), false, out);
    text_add(out, "\n");
    for (size_t i = 0; i < type->count; i++) {
        const WgslMember *member = &type->members[i];
        const char *name =
            wgsl_is_reserved(member->name) ? arena_format(out->arena, "%s_", member->name) : member->name;
        const Node *field = former->kid[KID_LIST];
        const char *above = line_end(opening);
        for (; field && !same(field->text, name); field = field->next) {
            above = line_end(end_of(field));
        }
        if (field) {
            write_comments(above, start_of(field), true, out);
        }
        write_field(member, type_kept(module, member, field), out);
        if (field) {
            write_comments(end_of(field), line_end(end_of(field)), false, out);
        }
        text_add(out, "\n");
    }
    EACH (field, former->kid[KID_LIST]) {
        last_line = end_of(field);
    }
    write_comments(line_end(last_line), end_of(former), true, out);
    text_add(out, "};");
}

void wgsl_write_struct(const WgslType *type, Text *out) {
    text_addf(out, "struct %s {\n", type->name);
    for (size_t i = 0; i < type->count; i++) {
        write_field(&type->members[i], type->members[i].type, out);
        text_add(out, "\n");
    }
    text_add(out, "};");
}

// Adds the structs that `type` is made of, innermost first, unless they are in `written`.
static void write_structs(const WgslInterface *interface, const WgslType *type, Map *written, Text *out) {
    while (type->kind == WGSL_ARRAY) {
        type = type->element;
    }
    if (type->kind != WGSL_STRUCT || map_get(written, type->name, strlen(type->name))) {
        return;
    }
    map_put(written, type->name, strlen(type->name), written);
    // As declared, without a uniform's padding.
    const WgslType *declared = interface->types ? wgsl_types_declared(interface->types, type->name) : NULL;
    type = declared && declared->members ? declared : type;
    for (size_t i = 0; i < type->count; i++) {
        write_structs(interface, type->members[i].type, written, out);
    }
    wgsl_write_struct(type, out);
    text_add(out, "\n\n");
}

void wgsl_write_variable(const WgslBinding *binding, const char *name, const char *type, Text *out) {
    static const char *const spaces[] = {"<uniform>", "<storage, read>", "<storage, read_write>", ""};
    text_addf(out, "@group(%u) @binding(%u) var%s %s: %s;", binding->group, binding->binding,
              spaces[binding->space], name, type);
}

void wgsl_write_declarations(const WgslInterface *interface, Text *out) {
    Map written = {.arena = out->arena};
    for (size_t i = 0; i < interface->binding_count; i++) {
        write_structs(interface, interface->bindings[i].type, &written, out);
    }
    for (size_t i = 0; i < interface->binding_count; i++) {
        const WgslBinding *binding = &interface->bindings[i];
        wgsl_write_variable(binding, binding->name, binding->type->name, out);
        text_add(out, "\n");
    }
}

// A file being copied to `out` with some stretches replaced.
typedef struct Edit {
    Module *module;
    const Source *source;
    size_t count; // of its own declarations, which come first in the module
    uint32_t copied;
    Text *out;
} Edit;

static bool start_edit(Edit *edit, const Source *source, const WgslInterface *interface, Text *out,
                       Diags *diags) {
    // Errors in the author's code are no reason to refuse: they may be what the refresh will mend.
    Diags *ignored = ARENA_NEW(out->arena, Diags);
    ignored->arena = out->arena;
    Module *module = wgsl_module(out->arena, ignored);
    module->interface = interface;
    module->program = ARENA_NEW(out->arena, WgslProgram);
    *edit = (Edit){.module = module, .source = source, .out = out};
    if (!wgsl_load_shader(module, source)) {
        wgsl_parse(wgsl_module(out->arena, diags), source, UNIT_AUTHOR, NULL); // again, to report why
        return false;
    }
    while (edit->count < module->declared.count && !module->declared.items[edit->count]->is_supplied &&
           module->declared.items[edit->count]->at.source == source) {
        edit->count++;
    }
    return true;
}

static void copy_to(Edit *edit, uint32_t offset) {
    text_add_bytes(edit->out, edit->source->text + edit->copied, offset - edit->copied);
    edit->copied = offset;
}

static void cut(Edit *edit, const Node *node) {
    copy_to(edit, node->at.offset);
    edit->copied += node->at.length;
}

static void refresh_structs(Edit *edit) {
    const WgslTypes *types = edit->module->interface->types;
    for (size_t i = 0; types && i < edit->count; i++) {
        const Node *node = edit->module->declared.items[i];
        const WgslType *actual =
            node->kind == NODE_STRUCT ? wgsl_types_declared(types, node->name->text) : NULL;
        if (wgsl_is(actual, WGSL_STRUCT) &&
            (!node->type || wgsl_compare_structs(edit->module, node->type, actual).message)) {
            cut(edit, node);
            write_struct_over(edit->module, actual, node, edit->out);
        }
    }
}

// The binding of the same name or, failing that, the one at its place if no other variable has that one's
// name.
static const WgslBinding *binding_meant(Module *module, const Node *variable) {
    const WgslBinding *binding = wgsl_binding_named(module->interface, variable->name->text);
    if (binding) {
        return binding;
    }
    binding = wgsl_binding_at(module->interface, variable);
    const Node *namesake =
        binding ? wgsl_name(module, binding->name, strlen(binding->name))->global[UNIT_AUTHOR] : NULL;
    return namesake && !namesake->is_supplied && wgsl_is_bound(namesake) ? NULL : binding;
}

static void refresh_variable(Edit *edit, const Node *variable, const WgslBinding *binding, Map *written) {
    Arena *arena = edit->out->arena;
    cut(edit, variable);
    if (!binding) {
        edit->copied += edit->source->text[edit->copied] == '\n';
        return;
    }
    const Node *type = variable->kid[KID_TYPE];
    bool keeps_view =
        variable->type && type && !wgsl_compare_view(edit->module, variable->type, binding).message;
    if (!keeps_view) {
        write_structs(edit->module->interface, binding->type, written, edit->out);
    }
    const char *spelling = keeps_view
                               ? arena_copy(arena, edit->source->text + type->at.offset, type->at.length)
                               : binding->type->name;
    wgsl_write_variable(binding, variable->name->text, spelling, edit->out);
}

static void refresh_variables(Edit *edit) {
    Module *module = edit->module;
    const WgslInterface *interface = module->interface;
    Map written = {.arena = module->arena};
    bool *is_declared = ARENA_ARRAY(module->arena, bool, interface->binding_count);
    for (size_t i = 0; i < edit->count; i++) {
        const Name *name = module->declared.items[i]->name;
        if (name) {
            map_put(&written, name->text, strlen(name->text), module);
        }
    }
    bool has_any = false;
    for (size_t i = 0; i < edit->count; i++) {
        const Node *node = module->declared.items[i];
        if (!node->name || !wgsl_is_bound(node) || !wgsl_attribute(node, "binding")) {
            continue;
        }
        const WgslBinding *binding = binding_meant(module, node);
        refresh_variable(edit, node, binding, &written);
        has_any = true;
        if (binding) {
            is_declared[binding - interface->bindings] = true;
        }
    }
    // A file that leaves all its declarations to Orrery stays that way.
    for (size_t i = 0; has_any && i < interface->binding_count; i++) {
        const WgslBinding *binding = &interface->bindings[i];
        if (is_declared[i] || map_get(&written, binding->name, strlen(binding->name))) {
            continue;
        }
        const char *rest = edit->source->text + edit->copied;
        if (starts_with(rest + strspn(rest, " \t"), "//")) {
            copy_to(edit, edit->copied + (uint32_t)strcspn(rest, "\n"));
        }
        text_add(edit->out, "\n");
        write_structs(interface, binding->type, &written, edit->out);
        wgsl_write_variable(binding, binding->name, binding->type->name, edit->out);
    }
}

bool wgsl_refresh_declarations(const Source *source, const WgslInterface *interface, Text *out,
                               Diags *diags) {
    Edit edit;
    Text halfway = {.arena = out->arena};
    if (!start_edit(&edit, source, interface, &halfway, diags)) {
        return false;
    }
    refresh_structs(&edit);
    copy_to(&edit, source->length);
    // Which variables still fit depends on the new structs.
    Source renewed = {source->path, text_string(&halfway), (uint32_t)halfway.length};
    if (!start_edit(&edit, &renewed, interface, out, diags)) {
        return false;
    }
    refresh_variables(&edit);
    copy_to(&edit, renewed.length);
    return true;
}
