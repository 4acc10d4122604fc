// What runs before an entry point's own code: unfolding the dispatch, telling the library and the log which
// invocation this is, and zeroing workgroup memory.
#include "wgsl/passes.h"

typedef struct Prologue {
    Module *module;
    Node *entry;
    Chain parameters, statements;
} Prologue;

static void add(Prologue *prologue, const char *statement) {
    wgsl_chain(&prologue->statements,
               wgsl_text(prologue->module->arena, prologue->entry->name_at, statement, NULL, NULL));
}

static const Node *fields_of(const Node *parameter) {
    const Node *type = parameter->kid[KID_TYPE]->declaration;
    while (type && type->kind == NODE_ALIAS) {
        type = type->kid[KID_TYPE]->declaration;
    }
    return type && type->kind == NODE_STRUCT ? type->kid[KID_LIST] : NULL;
}

// Code for a built-in value as the device gives it, adding a parameter if the entry point lacks one.
static const char *input(Prologue *prologue, const char *builtin, const char *type) {
    Arena *arena = prologue->module->arena;
    EACH (parameter, prologue->parameters.first) {
        if (same(wgsl_builtin_of(parameter), builtin)) {
            return parameter->text;
        }
        for (const Node *field = fields_of(parameter); field; field = field->next) {
            if (same(wgsl_builtin_of(field), builtin)) {
                return arena_format(arena, "%s.%s", parameter->text, field->text);
            }
        }
    }
    const char *text = arena_format(arena, "fn %s(@builtin(%s) given: %s) {}",
                                    wgsl_fresh_name(prologue->module, "holder"), builtin, type);
    Node *parameter =
        wgsl_parse_generated(prologue->module, text, UNIT_LIBRARY, prologue->entry->name_at)->kid[KID_LIST];
    parameter->text = wgsl_fresh_name(prologue->module, "input");
    wgsl_chain(&prologue->parameters, parameter);
    return parameter->text;
}

static const char *logical_value(const Node *declaration) {
    const char *builtin = wgsl_builtin_of(declaration);
    return same(builtin, "global_invocation_id") ? "orrery_id"
           : same(builtin, "workgroup_id")       ? "orrery_group"
           : same(builtin, "num_workgroups")     ? "orrery.workgroups"
                                                 : NULL;
}

// Takes a parameter under another name, and gives its own name the logical values.
static void unfold_parameter(Prologue *prologue, const Node *original, const char *given) {
    Arena *arena = prologue->module->arena;
    Text value = {.arena = arena};
    const Node *fields = fields_of(original);
    text_add(&value, fields ? "$0(" : logical_value(original) ? logical_value(original) : given);
    for (const Node *field = fields; field; field = field->next) {
        text_add(&value, logical_value(field) ? logical_value(field)
                                              : arena_format(arena, "%s.%s", given, field->text));
        text_add(&value, field->next ? ", " : ")");
    }
    add(prologue, arena_format(arena, "let %s = %s", original->text, text_string(&value)));
    prologue->statements.last->kid[0] = original->kid[KID_TYPE];
}

static const char *group_number(Prologue *prologue) {
    const char *group = input(prologue, "workgroup_id", "vec3u");
    const char *count = input(prologue, "num_workgroups", "vec3u");
    return arena_format(prologue->module->arena, "(%s.x + %s.x * (%s.y + %s.y * %s.z))", group, count, group,
                        count, group);
}

static void unfold(Prologue *prologue, const Node *originals) {
    Module *module = prologue->module;
    const uint32_t *size = module->program->workgroup_size;
    wgsl_own(module, "orrery", prologue->entry->name_at);
    module->program->builtins_read |= 7;
    add(prologue, arena_format(module->arena, "let orrery_number = %s", group_number(prologue)));
    add(prologue, "let orrery_row = orrery_number / orrery.workgroups.x");
    add(prologue, "let orrery_group = vec3u(orrery_number % orrery.workgroups.x, orrery_row % "
                  "orrery.workgroups.y, orrery_row / orrery.workgroups.y)");
    // The whole workgroup leaves together, so barriers stay in uniform control flow.
    add(prologue, "if any(orrery_group >= orrery.workgroups) { return; }");
    add(prologue, arena_format(module->arena, "let orrery_id = orrery_group * vec3u(%uu, %uu, %uu) + %s",
                               size[0], size[1], size[2], input(prologue, "local_invocation_id", "vec3u")));
    for (const Node *given = prologue->parameters.first; originals;
         originals = originals->next, given = given->next) {
        unfold_parameter(prologue, originals, given->text);
    }
}

static void start_compute(Prologue *prologue) {
    Module *module = prologue->module;
    Arena *arena = module->arena;
    const uint32_t *size = module->program->workgroup_size;
    if (module->options.folded) {
        EACH (parameter, prologue->parameters.first) {
            parameter->text = wgsl_fresh_name(module, "input");
        }
        unfold(prologue, prologue->entry->kid[KID_LIST]);
    }
    if (module->zeroing || wgsl_reached_own(module, "orrery_lane") ||
        wgsl_reached_own(module, "orrery_invocation")) {
        add(prologue, arena_format(arena, "let orrery_this_lane = %s",
                                   input(prologue, "local_invocation_index", "u32")));
    }
    if (wgsl_reached_own(module, "orrery_lane")) {
        add(prologue, "orrery_lane = orrery_this_lane");
    }
    if (wgsl_reached_own(module, "orrery_invocation")) {
        add(prologue, arena_format(arena, "orrery_invocation = %s * %uu + orrery_this_lane",
                                   group_number(prologue), size[0] * size[1] * size[2]));
    }
    if (wgsl_reached_own(module, "orrery_place")) {
        add(prologue,
            arena_format(arena, "orrery_place = %s",
                         module->options.folded ? "orrery_id"
                                                : input(prologue, "global_invocation_id", "vec3u")));
    }
    wgsl_chain(&prologue->statements, module->zeroing);
}

static void start_render(Prologue *prologue, Stage stage) {
    Module *module = prologue->module;
    Arena *arena = module->arena;
    if (stage == STAGE_FRAGMENT && wgsl_reached_own(module, "orrery_place")) {
        add(prologue, arena_format(arena, "orrery_place = vec3u(vec2u(%s.xy), 0u)",
                                   input(prologue, "position", "vec4f")));
    }
    if (!wgsl_reached_own(module, "orrery_invocation")) {
        return;
    }
    // Rows are numbered as if 65,536 long, so that pixels differ whatever the size of the target.
    if (stage == STAGE_FRAGMENT) {
        add(prologue, arena_format(arena, "orrery_invocation = dot(vec2u(%s.xy), vec2u(1u, 65536u))",
                                   input(prologue, "position", "vec4f")));
    } else {
        const char *vertex = input(prologue, "vertex_index", "u32");
        add(prologue, arena_format(arena, "orrery_invocation = %s ^ reverseBits(%s)", vertex,
                                   input(prologue, "instance_index", "u32")));
    }
}

void wgsl_write_prologue(Module *module, Stage stage) {
    Node *entry = module->entry[stage];
    Prologue prologue = {.module = module, .entry = entry};
    // The body's names go on referring to the originals.
    EACH (parameter, entry->kid[KID_LIST]) {
        wgsl_chain(&prologue.parameters, wgsl_copy(module->arena, parameter));
    }
    if (stage == STAGE_COMPUTE) {
        start_compute(&prologue);
    } else {
        start_render(&prologue, stage);
    }
    if (wgsl_reached_own(module, "orrery_random_begin")) {
        add(&prologue, "orrery_random_begin()");
    }
    wgsl_chain(&prologue.statements, entry->kid[KID_VALUE]->kid[0]);
    entry->kid[KID_VALUE]->kid[0] = prologue.statements.first;
    entry->kid[KID_LIST] = prologue.parameters.first;
}
