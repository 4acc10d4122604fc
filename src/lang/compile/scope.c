// Names, scopes and functions.
#include "lang/compile/compiler.h"

#include <string.h>

Scope gen_open_scope(Compiler *compiler) {
    compiler->scope++;
    return (Scope){compiler->bindings, compiler->variables, compiler->slot_count};
}

void gen_close_scope(Compiler *compiler, Scope scope) {
    for (; compiler->bindings != scope.bindings; compiler->bindings = compiler->bindings->previous) {
        compiler->bindings->name->binding = compiler->bindings->shadowed;
    }
    compiler->variables = scope.variables;
    compiler->slot_count = scope.slot_count;
    compiler->scope--;
}

static void name_slot(Compiler *compiler, uint32_t slot, const char *name) {
    Variable *variable = ARENA_NEW(&compiler->vm->arena, Variable);
    *variable = (Variable){compiler->variables, name, slot};
    compiler->variables = variable;
}

static uint32_t add_slot(Compiler *compiler, const char *name) {
    name_slot(compiler, compiler->slot_count, name);
    if (++compiler->slot_count > compiler->routine->slot_count) {
        compiler->routine->slot_count = compiler->slot_count;
    }
    return compiler->slot_count - 1;
}

uint32_t gen_slot(Compiler *compiler, const char *name) {
    gen_emit(compiler, OP_CLEAR, compiler->slot_count);
    return add_slot(compiler, name);
}

static uint32_t global_of(LangVm *vm, String *name) {
    if (!name->global) {
        const Entry *defined = vm_find(vm->defined, name);
        LangValue value = defined ? defined->value : vm_builtin(vm, name->bytes);
        LIST_ADD(&vm->arena, vm->globals, (Global){.name = name, .value = value});
        name->global = (uint32_t)vm->globals.count;
    }
    return name->global;
}

static Binding *add_binding(Compiler *compiler, String *name, NodeKind kind, uint32_t slot) {
    Binding *binding = ARENA_NEW(compiler->arena, Binding);
    *binding = (Binding){name->binding, compiler->bindings, name, compiler, compiler->scope, slot, 0, kind};
    return name->binding = compiler->bindings = binding;
}

// NULL if the scope has the name already.
static Binding *declare(Compiler *compiler, const Node *node, NodeKind kind, uint32_t slot) {
    String *name = as_string(node->value);
    const Binding *old = name->binding;
    if (old && old->owner == compiler && old->scope == compiler->scope) {
        if (kind != NODE_VAR || old->kind != NODE_VAR) {
            gen_fail(compiler, node->at, "rename one of them", "`%s` is declared twice", name->bytes);
        }
        return NULL;
    }
    if (!compiler->is_builtin) {
        LIST_ADD(&compiler->vm->arena, compiler->vm->declared_names, name);
    }
    return add_binding(compiler, name, kind, slot);
}

void gen_declare_name(Compiler *compiler, const Node *name, NodeKind kind, const Node *value) {
    LangVm *vm = compiler->vm;
    Binding *binding = declare(compiler, name, kind, 0);
    if (!binding) {
        return;
    }
    if (compiler->outer || compiler->scope > 1) {
        binding->slot = gen_slot(compiler, binding->name->bytes);
    } else {
        binding->global = global_of(vm, binding->name);
        vm->globals.items[binding->global - 1] =
            (Global){.name = binding->name,
                     .value = UNSET,
                     .declared = true,
                     .site = gen_site(compiler, name, value ? value : name, NULL)};
        LIST_ADD(&vm->arena, vm->top_level, binding->global - 1);
    }
    if (kind == NODE_VAR) {
        gen_emit(compiler, OP_UNDEFINED, 0);
        gen_initialise_name(compiler, name);
    }
}

static void declare_pattern(Compiler *compiler, const Node *pattern, NodeKind kind, const Node *value) {
    if (pattern->kind == NODE_NAME) {
        gen_declare_name(compiler, pattern, kind, value);
    } else if (pattern->kind == NODE_ARRAY || pattern->kind == NODE_OBJECT) {
        for (const Node *part = pattern->a; part; part = part->next) {
            declare_pattern(compiler, part->kind == NODE_PROPERTY ? part->b : part, kind, NULL);
        }
    } else if (pattern->kind == NODE_ASSIGN || pattern->kind == NODE_SPREAD) {
        declare_pattern(compiler, pattern->a, kind, NULL);
    }
}

static void declare_all(Compiler *compiler, const Node *declaration) {
    for (const Node *declarator = declaration->a; declarator; declarator = declarator->next) {
        declare_pattern(compiler, declarator->a, (NodeKind)declaration->kind, declarator->b);
    }
}

void gen_declare(Compiler *compiler, const Node *statements) {
    for (const Node *node = statements; node; node = node->next) {
        if (node->kind == NODE_LET || node->kind == NODE_CONST) {
            declare_all(compiler, node);
        } else if (node->kind == NODE_HOISTED || node->kind == NODE_ENUM) {
            gen_declare_name(compiler, node->a, NODE_LET, node);
        }
    }
}

static void hoist_vars(Compiler *compiler, const Node *statements) {
    for (const Node *node = statements; node; node = node->next) {
        if (node->kind == NODE_VAR) {
            declare_all(compiler, node);
        }
        for (const Node *part = node; part && part->kind >= NODE_BLOCK; part = part->c) {
            hoist_vars(compiler, part->a);
            hoist_vars(compiler, part->b);
            hoist_vars(compiler, part->d);
            if (part->c && part->c->kind == NODE_VAR) {
                declare_all(compiler, part->c);
            }
        }
    }
}

void gen_hoist_functions(Compiler *compiler, const Node *statements) {
    for (const Node *node = statements; node; node = node->next) {
        if (node->kind == NODE_HOISTED) {
            gen_closure(compiler, node->b);
            gen_initialise_name(compiler, node->a);
        }
    }
}

static uint32_t capture(Compiler *compiler, const Binding *binding) {
    uint32_t *index = map_get(&compiler->captured, (const void *)&binding, sizeof binding);
    if (!index) {
        bool from_slot = binding->owner == compiler->outer;
        Capture added = {from_slot, from_slot ? binding->slot : capture(compiler->outer, binding),
                         binding->name->bytes};
        index = ARENA_NEW(compiler->arena, uint32_t);
        *index = (uint32_t)compiler->routine->captures.count;
        LIST_ADD(&compiler->vm->arena, compiler->routine->captures, added);
        map_put(&compiler->captured, (const void *)&binding, sizeof binding, index);
    }
    return *index;
}

// `local` is GET_LOCAL or SET_LOCAL, each followed in the list of operations by its forms for captures and
// globals.
static void access(Compiler *compiler, Node *name, Op local) {
    const Binding *binding = as_string(name->value)->binding;
    uint32_t site = gen_site(compiler, name, NULL, name);
    if (!binding || binding->global) {
        name->global = global_of(compiler->vm, as_string(name->value));
        gen_emit_at(compiler, local + 2, name->global - 1, site);
    } else if (binding->owner == compiler) {
        gen_emit_at(compiler, local, binding->slot, site);
    } else {
        gen_emit_at(compiler, local + 1, capture(compiler, binding), site);
    }
}

void gen_load_name(Compiler *compiler, Node *name, bool may_be_unknown) {
    String *string = as_string(name->value);
    if (string->binding) {
        access(compiler, name, OP_GET_LOCAL);
    } else if (!strcmp(string->bytes, "undefined") || !strcmp(string->bytes, "this")) {
        gen_emit(compiler, OP_UNDEFINED, 0);
    } else if (compiler->is_builtin) {
        gen_constant(compiler, vm_builtin(compiler->vm, string->bytes));
    } else if (may_be_unknown) {
        gen_emit(compiler, OP_PROBE_GLOBAL, global_of(compiler->vm, string) - 1);
    } else {
        access(compiler, name, OP_GET_LOCAL);
        gen_note_use(compiler, name);
    }
}

void gen_store_name(Compiler *compiler, Node *name) {
    LangVm *vm = compiler->vm;
    const Binding *binding = as_string(name->value)->binding;
    const char *text = as_string(name->value)->bytes;
    if (!binding) {
        gen_fail(compiler, name->at, NULL, "cannot assign to `%s`, which this file does not declare", text);
        diag_mend(vm->diags, "declare it: `let %s = ...`", text);
    } else if (binding->kind == NODE_CONST && binding->global && compiler->outer) {
        diag_warning(vm->diags, vm_span(vm, name->at), "`%s` is a `const`, but is assigned here", text);
        diag_mend(vm->diags, "declare it with `let`");
    } else if (binding->kind == NODE_CONST) {
        gen_fail(compiler, name->at, "declare it with `let`", "cannot assign to the constant `%s`", text);
    }
    access(compiler, name, OP_SET_LOCAL);
    if (name->global) {
        vm->globals.items[name->global - 1].assigned = true;
    }
}

void gen_initialise_name(Compiler *compiler, const Node *name) {
    const Binding *binding = as_string(name->value)->binding;
    const Entry *override = binding->global ? vm_find(compiler->vm->overrides, binding->name) : NULL;
    if (override) {
        gen_emit(compiler, OP_POP, 0);
        gen_constant(compiler, override->value);
    }
    gen_emit(compiler, binding->global ? OP_INIT_GLOBAL : OP_INIT_LOCAL,
             binding->global ? binding->global - 1 : binding->slot);
}

static void bind_parameters(Compiler *compiler, Node *parameters) {
    Routine *routine = compiler->routine;
    for (const Node *parameter = parameters; parameter; parameter = parameter->next) {
        uint32_t slot =
            add_slot(compiler, parameter->kind == NODE_NAME ? lang_string(parameter->value) : "(argument)");
        routine->has_rest = parameter->kind == NODE_SPREAD;
        routine->parameter_count += !routine->has_rest;
        if (parameter->kind == NODE_NAME) {
            declare(compiler, parameter, NODE_VAR, slot);
        }
    }
    for (const Node *parameter = parameters; parameter; parameter = parameter->next) {
        if (parameter->kind != NODE_NAME) {
            declare_pattern(compiler, parameter, NODE_LET, NULL);
        }
    }
    uint32_t slot = SLOT_PARAMETERS;
    for (Node *parameter = parameters; parameter; parameter = parameter->next, slot++) {
        if (parameter->kind != NODE_NAME) {
            gen_emit(compiler, OP_GET_LOCAL, slot);
            gen_bind(compiler, parameter->kind == NODE_SPREAD ? parameter->a : parameter, true);
        }
    }
}

// `model` gives the new compiler its machine, arena, outer function and mode.
static Routine *compile_routine(Compiler model, const Node *function) {
    Compiler *compiler = &model;
    LangVm *vm = compiler->vm;
    Routine *routine = compiler->routine = ARENA_NEW(&vm->arena, Routine);
    compiler->captured.arena = compiler->arena;
    compiler->slot_count = routine->slot_count = SLOT_PARAMETERS;
    if (!compiler->is_builtin) {
        routine->index = (uint32_t)vm->routines.count;
        routine->offset = function->at.offset;
        LIST_ADD(&vm->arena, vm->routines, routine);
    }
    if (function->kind == NODE_FUNCTION) {
        add_binding(compiler, vm_permanent_string(vm, "this", 4), NODE_CONST, SLOT_THIS);
        name_slot(compiler, SLOT_THIS, "this");
    }
    if (function->c) {
        add_binding(compiler, as_string(function->c->value), NODE_CONST, SLOT_FUNCTION);
        name_slot(compiler, SLOT_FUNCTION, lang_string(function->c->value));
    }
    gen_open_scope(compiler);
    bind_parameters(compiler, function->a);
    hoist_vars(compiler, function->b);
    gen_declare(compiler, function->b);
    gen_hoist_functions(compiler, function->b);
    gen_statements(compiler, function->b);
    gen_emit(compiler, OP_UNDEFINED, 0);
    gen_emit(compiler, OP_RETURN, 0);
    gen_close_scope(compiler, (Scope){0});
    routine->stack_size = routine->slot_count + compiler->most_depth + 1;
    return routine;
}

void gen_closure(Compiler *compiler, const Node *function) {
    Compiler inner = {
        .vm = compiler->vm, .arena = compiler->arena, .outer = compiler, .recursion = compiler->recursion};
    uint32_t index = compile_routine(inner, function)->index;
    gen_emit_at(compiler, OP_CLOSURE, index, gen_site(compiler, function, NULL, NULL));
}

const Routine *vm_compile_file(LangVm *vm) {
    Node file = {.kind = NODE_ARROW};
    if (!ts_parse(vm, &vm->syntax, vm->source->text, &file.b)) {
        return NULL;
    }
    const Routine *routine = compile_routine((Compiler){.vm = vm, .arena = &vm->syntax}, &file);
    return vm->failed ? NULL : routine;
}

const Routine *vm_compile_expression(LangVm *vm, Node *value) {
    Node function = {.kind = NODE_ARROW, .b = &(Node){.kind = NODE_RETURN, .at = value->at, .a = value}};
    Compiler outer = {0};
    const Routine *routine =
        compile_routine((Compiler){.vm = vm, .arena = &vm->syntax, .outer = &outer}, &function);
    return vm->failed ? NULL : routine;
}

const Routine *vm_compile_builtin(LangVm *vm, const char *source) {
    Arena arena = {.heap = vm->heap};
    int64_t steps = vm->steps;
    Node *declaration;
    ts_parse(vm, &arena, arena_format(&arena, "function f%s", source), &declaration);
    Compiler outer = {0};
    const Routine *routine = compile_routine(
        (Compiler){.vm = vm, .arena = &arena, .outer = &outer, .is_builtin = true}, declaration->b);
    arena_release(&arena);
    vm->steps = steps;
    return routine;
}
