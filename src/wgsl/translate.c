// Runs the passes in order.
#include "wgsl/passes.h"

enum { UNROLL_BUDGET = 60000, MOST_ADDED_WEIGHT = 200000 };

void wgsl_reach(Module *module, Node *global) {
    Nodes pending = {0};
    if (!global->global->is_reached) {
        LIST_ADD(module->arena, pending, global);
    }
    global->global->is_reached = true;
    while (pending.count) {
        const Node *user = pending.items[--pending.count];
        for (size_t i = 0; i < user->global->writes.count; i++) {
            user->global->writes.items[i]->is_written = true;
        }
        for (size_t i = 0; i < user->global->uses.count; i++) {
            Node *used = user->global->uses.items[i];
            used->global->has_indirect_use |= user != module->entry[STAGE_COMPUTE];
            if (!used->global->is_reached) {
                LIST_ADD(module->arena, pending, used);
            }
            used->global->is_reached = true;
        }
    }
}

static void note_builtins_read(Module *module, const Node *list, const Node *builtins) {
    for (const Node *node = list; node; node = node->next) {
        bool is_field = node->kind == NODE_MEMBER && node->kid[0]->declaration == builtins;
        if (is_field) {
            const WgslMember *member = wgsl_member(builtins->type, node->text);
            module->program->builtins_read |= ((1U << member->type->size / 4) - 1) << member->offset / 4;
        } else if (node->kind == NODE_NAME && node->declaration == builtins) {
            module->program->builtins_read |= (1U << sizeof(WgslBuiltins) / 4) - 1;
        }
        for (size_t i = 0; !is_field && i < NODE_KIDS; i++) {
            note_builtins_read(module, node->kid[i], builtins);
        }
    }
}

// Vertex shaders cannot write to storage, the log included.
static void check_vertex_writes(Module *module) {
    const Node *entry = module->entry[STAGE_VERTEX];
    wgsl_reach(module, module->entry[STAGE_VERTEX]);
    for (size_t i = 0, count = module->ordered.count; i < count; i++) {
        Node *node = module->ordered.items[i];
        if (node->kind == NODE_FUNCTION && node->global->is_reached) {
            wgsl_lower_log(module, node);
        }
    }
    if (module->details->sites.count) {
        diag_error(module->diags, module->details->sites.items[0].at,
                   "`%s` is a vertex shader, which cannot `print` or `assert`", entry->name->text);
        diag_mend(module->diags, "pass the value on to `fs_main`, and print it there");
    }
}

static void check_whole(Module *module) {
    if (module->interface->is_render) {
        check_vertex_writes(module);
    } else {
        wgsl_workgroup_size(module, module->program->workgroup_size);
    }
    wgsl_reach(module, module->entry[module->interface->is_render ? STAGE_FRAGMENT : STAGE_COMPUTE]);
    for (size_t i = 0; i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        if (node->kind == NODE_CONST_ASSERT && !node->kid[0]->value) {
            wgsl_reach(module, node);
        }
    }
    if (wgsl_reached_own(module, "orrery_random_state")) {
        wgsl_own(module, "orrery_random_begin", (Span){0});
    }
    wgsl_match_interface(module);
    wgsl_check_weight(module);
    const Node *builtins = wgsl_reached_own(module, "orrery");
    for (size_t i = 0; i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        if (!node->global->is_reached) {
            continue;
        }
        wgsl_check_traps(module, node);
        if (node->kind == NODE_VAR && node->type && same(wgsl_space_of(node), "workgroup")) {
            module->program->workgroup_bytes += node->type->size;
        }
        if (node->kind == NODE_FUNCTION) {
            wgsl_check_uniformity(module, node);
            if (builtins) {
                note_builtins_read(module, node, builtins);
            }
        }
    }
}

static void rewrite(Module *module) {
    unsigned repairs =
        ~module->options.skipped_repairs &
        (module->options.for_browser ? WGSL_REPAIR_LOOP_VARIABLE | WGSL_REPAIR_CONSTANTS | WGSL_REPAIR_ALIAS
                                     : ~0U);
    size_t budget = UNROLL_BUDGET;
    for (size_t i = 0; i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        if (node->global->is_reached && (repairs & WGSL_REPAIR_CONSTANTS)) {
            wgsl_repair_constants(module, node);
        }
        if (node->global->is_reached && (repairs & WGSL_REPAIR_ALIAS)) {
            wgsl_repair_aliases(module, node);
        }
        if (node->global->is_reached && node->kind == NODE_FUNCTION) {
            wgsl_repair_swizzle_assignments(module, node);
        }
    }
    if (repairs & WGSL_REPAIR_WORKGROUP_BOOL) {
        wgsl_repair_workgroup_bools(module);
    }
    if (module->entry[STAGE_COMPUTE] && (repairs & WGSL_REPAIR_WORKGROUP_ZERO)) {
        module->zeroing = wgsl_zero_workgroup_memory(module, module->entry[STAGE_COMPUTE]);
    }
    wgsl_pad_uniforms(module);
    for (size_t i = 0; i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        if (node->kind != NODE_FUNCTION || !node->global->is_reached) {
            continue;
        }
        wgsl_lower_log(module, node);
        if (repairs & WGSL_REPAIR_FINAL_RETURN) {
            wgsl_repair_final_return(module, node);
        }
        if (repairs & WGSL_REPAIR_LOOP_VARIABLE) {
            wgsl_repair_loop_variables(module, node);
        }
        if (repairs & WGSL_REPAIR_UNROLL) {
            wgsl_unroll(module, node, &budget);
        }
        if (repairs & WGSL_REPAIR_SHORT_CIRCUIT) {
            wgsl_repair_short_circuit(module, node);
        }
        if (repairs & WGSL_REPAIR_REMAINDER) {
            wgsl_repair_remainder(module, node);
        }
    }
    wgsl_specialize_pointers(module);
    for (size_t i = 0; (repairs & WGSL_REPAIR_UNROLL) && i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        if (node->kind == NODE_FUNCTION && node->global->is_reached) {
            wgsl_batch_trips(module, node, &budget);
        }
    }
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (module->entry[stage]) {
            wgsl_write_prologue(module, stage);
        }
    }
}

const WgslProgram *wgsl_translate(Arena *arena, const Source *source, const WgslInterface *interface,
                                  const WgslOptions *options, const SourceLoader *loader, Diags *diags) {
    size_t errors = diags->error_count;
    Module *module = wgsl_module(arena, diags);
    WgslProgram *program = module->program = ARENA_NEW(arena, WgslProgram);
    program->details = module->details = ARENA_NEW(arena, WgslDetails);
    module->details->is_render = interface->is_render;
    module->interface = interface;
    module->options = options ? *options : (WgslOptions){0};
    module->loader = loader;
    for (size_t i = 0; i < interface->binding_count; i++) {
        const WgslBinding *binding = &interface->bindings[i];
        if (binding->group == 0 && binding->binding >= program->builtins_binding) {
            program->builtins_binding = binding->binding + 1;
        }
    }
    program->log_binding = program->builtins_binding + 1;

    if (!wgsl_load_shader(module, source) || diags->error_count != errors) {
        return NULL;
    }
    check_whole(module);
    if (diags->error_count != errors) {
        return NULL;
    }
    double weight = wgsl_weigh(module);
    rewrite(module);
    if (diags->error_count != errors) {
        return NULL;
    }
    // Unrolled loops that call functions with unrolled loops multiply.
    if (!(module->options.skipped_repairs & WGSL_REPAIR_UNROLL) &&
        wgsl_weigh(module) > weight + MOST_ADDED_WEIGHT) {
        WgslOptions rolled = module->options;
        rolled.skipped_repairs |= WGSL_REPAIR_UNROLL;
        return wgsl_translate(arena, source, interface, &rolled, loader, diags);
    }
    program->uses_builtins = wgsl_reached_own(module, "orrery");
    program->uses_log = wgsl_reached_own(module, "orrery_log");
    wgsl_emit(module);
    return program;
}
