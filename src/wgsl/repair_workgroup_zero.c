// wgpu-native leaves workgroup memory as the last workgroup left it.
#include "wgsl/passes.h"

static uint64_t lane_count(const Module *module) {
    const uint32_t *size = module->program->workgroup_size;
    return (uint64_t)size[0] * size[1] * size[2];
}

static bool is_lane(const Module *module, const Node *index) {
    while (index->kind == NODE_NAME && index->declaration && index->declaration->kind == NODE_LET) {
        index = index->declaration->kid[KID_VALUE];
    }
    bool is_x = index->kind == NODE_MEMBER && same(index->text, "x") &&
                lane_count(module) == module->program->workgroup_size[0];
    const Node *parameter = (is_x ? index->kid[0] : index)->declaration;
    return parameter && parameter->kind == NODE_PARAMETER &&
           same(wgsl_builtin_of(parameter), is_x ? "local_invocation_id" : "local_invocation_index");
}

// The variable, and whether a function other than the entry point names it.
typedef struct Watched {
    const Node *variable;
    bool is_used_elsewhere;
} Watched;

static bool may_touch(const Node *node, const void *context) {
    const Watched *watched = context;
    return node->kind == NODE_RETURN || (node->kind == NODE_NAME && node->declaration == watched->variable) ||
           (watched->is_used_elsewhere && wgsl_called_function(node));
}

// Whether the entry point's first dealing with it is that every lane fills its own element and then waits.
static bool is_filled_first(const Module *module, const Node *entry, const Node *variable) {
    if (!wgsl_is(variable->type, WGSL_ARRAY) || variable->type->count != lane_count(module)) {
        return false;
    }
    Watched watched = {variable, variable->global->has_indirect_use};
    bool is_filled = false;
    EACH (statement, entry->kid[KID_VALUE]->kid[0]) {
        const Node *first = statement->kid[0];
        if (is_filled && statement->kind == NODE_EVALUATE && wgsl_called_builtin(first) &&
            same(first->kid[0]->text, "workgroupBarrier")) {
            return true;
        }
        if (!wgsl_any(statement, may_touch, &watched)) {
            continue;
        }
        is_filled = statement->kind == NODE_ASSIGN && !*statement->text && first &&
                    first->kind == NODE_INDEX && first->kid[0]->declaration == variable &&
                    is_lane(module, first->kid[1]) && !wgsl_any(statement->kid[1], may_touch, &watched);
        if (!is_filled) {
            return false;
        }
    }
    return false;
}

// The library's own variables are written before they are read.
static bool needs_zeroing(const Module *module, const Node *entry, const Node *node) {
    return node->kind == NODE_VAR && node->global->is_reached && node->global->unit != UNIT_LIBRARY &&
           same(wgsl_space_of(node), "workgroup") && !is_filled_first(module, entry, node);
}

// While `shared`, every lane is here and they divide the work; after that, only one is.
static void zero(Module *module, const char *place, const WgslType *type, bool shared, Text *out) {
    Arena *arena = module->arena;
    enum { SMALL_BYTES = 64 };
    if (type->kind == WGSL_ARRAY && (shared || type->has_atomic || type->size > SMALL_BYTES)) {
        // Nested arrays are counted through as one, so that all lanes have work.
        const char *index = wgsl_fresh_name(module, "index");
        uint64_t count = 1;
        for (const WgslType *level = type; level->kind == WGSL_ARRAY; level = level->element) {
            count *= level->count;
        }
        if (!count) {
            return; // the compiler refuses an array with no length here
        }
        for (uint64_t within = count; type->kind == WGSL_ARRAY; type = type->element) {
            within /= type->count;
            place = count == type->count && within == 1
                        ? arena_format(arena, "%s[%s]", place, index)
                        : arena_format(arena, "%s[%s / %uu %% %uu]", place, index, (unsigned)within,
                                       (unsigned)type->count);
        }
        unsigned step = shared ? (unsigned)lane_count(module) : 1;
        if (shared && count <= step) {
            text_addf(out, "let %s = orrery_this_lane;\nif %s < %uu {\n", index, index, (unsigned)count);
        } else {
            text_addf(out, "for (var %s = %s; %s < %uu; %s += %uu) {\n", index,
                      shared ? "orrery_this_lane" : "0u", index, (unsigned)count, index, step);
        }
        zero(module, place, type, false, out);
        text_add(out, "}\n");
    } else if (type->kind == WGSL_STRUCT && (type->has_atomic || type->size > SMALL_BYTES)) {
        for (size_t i = 0; i < type->count; i++) {
            zero(module, arena_format(arena, "%s.%s", place, type->members[i].name), type->members[i].type,
                 shared, out);
        }
    } else {
        text_add(out, shared ? "if orrery_this_lane == 0u " : "");
        if (type->kind == WGSL_ATOMIC) {
            text_addf(out, "{ atomicStore(&%s, %s()); }\n", place, type->element->spelling);
        } else {
            text_addf(out, "{ %s = %s(); }\n", place, type->spelling);
        }
    }
}

Node *wgsl_zero_workgroup_memory(Module *module, const Node *entry) {
    enum { MOST_BYTES = 1 << 20 }; // no device has this much, and the compiler will say so
    Arena *arena = module->arena;
    Chain statements = {0};
    for (size_t i = 0; i < module->ordered.count; i++) {
        Node *node = module->ordered.items[i];
        if (!needs_zeroing(module, entry, node) || (node->type && node->type->size > MOST_BYTES)) {
            continue;
        }
        Text text = {.arena = arena};
        if (node->type) {
            zero(module, node->text, node->type, true, &text);
        } else {
            text_addf(&text, "if orrery_this_lane == 0u { %s = $0(); }", node->text);
        }
        wgsl_chain(&statements,
                   wgsl_text(arena, node->name_at, text_string(&text), node->kid[KID_TYPE], NULL));
    }
    if (statements.first) {
        wgsl_chain(&statements, wgsl_text(arena, entry->name_at, "workgroupBarrier()", NULL, NULL));
    }
    return statements.first;
}
