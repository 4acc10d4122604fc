// Workgroup memory starts at zero in WGSL. Browsers see to that; elsewhere it is as the last workgroup left
// it.
#include "wgsl/lower/lower.h"

static bool is_lane(const Module *module, const Node *index) {
    while (index->kind == NODE_NAME && index->declaration && index->declaration->kind == NODE_LET) {
        index = index->declaration->kid[KID_VALUE];
    }
    bool is_x = index->kind == NODE_MEMBER && same(index->text, "x") &&
                wgsl_lane_count(module) == module->program->workgroup_size[0];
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
    if (!wgsl_is(variable->type, WGSL_ARRAY) || variable->type->count != wgsl_lane_count(module)) {
        return false;
    }
    Watched watched = {variable, variable->global->has_indirect_use};
    bool is_filled = false;
    EACH (statement, entry->kid[KID_VALUE]->kid[0]) {
        const Node *first = statement->kid[0];
        if (is_filled && statement->kind == NODE_EVALUATE && wgsl_calls(first, "workgroupBarrier")) {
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
static bool needs_zeroing(const Module *module, const Node *variable) {
    enum { MOST_BYTES = 1 << 20 }; // no device has this much, and the engine will say so
    return variable->space == SPACE_WORKGROUP && variable->global->unit != UNIT_LIBRARY &&
           variable->type->size <= MOST_BYTES &&
           !is_filled_first(module, module->entry[STAGE_COMPUTE], variable);
}

static Node *zero(Builder builder, Node *place, Node *lane);

// Nested arrays are counted through as one, so that all lanes have work.
static Node *zero_array(Builder builder, Node *place, Node *lane) {
    uint64_t count = 1;
    for (const WgslType *level = place->type; level->kind == WGSL_ARRAY; level = level->element) {
        count *= level->count;
    }
    uint32_t step = lane ? wgsl_lane_count(builder.module) : 1;
    Node *first = lane ? lane : wgsl_u32(builder, 0);
    Node *head = count <= step
                     ? wgsl_statements(builder, "let i = $0; if i < $1 {}", first, wgsl_u32(builder, count))
                     : wgsl_statements(builder, "for (var i = $0; i < $1; i += $2) {}", first,
                                       wgsl_u32(builder, count), wgsl_u32(builder, step));
    Node *index = count <= step ? head : head->kid[0];
    for (uint64_t within = count; place->type->kind == WGSL_ARRAY;) {
        within /= place->type->count;
        place = place->type->count == count && within == 1
                    ? wgsl_expression(builder, "$0[$1]", place, index)
                    : wgsl_expression(builder, "$0[$1 / $2 % $3]", place, index, wgsl_u32(builder, within),
                                      wgsl_u32(builder, place->type->count));
    }
    Node *body = count <= step ? head->next->kid[1] : head->kid[3];
    body->kid[0] = zero(builder, place, NULL);
    return head;
}

// With a `lane`, every invocation is here and they divide the work; with none, only one is.
static Node *zero(Builder builder, Node *place, Node *lane) {
    enum { SMALL_BYTES = 64 };
    const WgslType *type = place->type;
    bool goes_by_parts = type->has_atomic || type->size > SMALL_BYTES;
    if (type->kind == WGSL_ARRAY && (lane || goes_by_parts)) {
        return zero_array(builder, place, lane);
    }
    Chain statements = {0};
    if (type->kind == WGSL_STRUCT && goes_by_parts) {
        for (size_t i = 0; i < type->count; i++) {
            Node *member =
                wgsl_build_member(builder, wgsl_clone(builder.module->arena, place), type->members[i].name);
            wgsl_chain(&statements, zero(builder, member, lane));
        }
        return statements.first;
    }
    Node *store = type->kind == WGSL_ATOMIC
                      ? wgsl_statements(builder, "atomicStore(&$0, 0);", place)
                      : wgsl_statements(builder, "$0 = $1();", place, wgsl_type_node(builder, type));
    return lane ? wgsl_statements(builder, "if $0 == 0u { $1; }", lane, store) : store;
}

Node *wgsl_zero_workgroup_memory(Module *module) {
    Node *entry = module->entry[STAGE_COMPUTE];
    Chain statements = {0};
    for (size_t i = 0; i < module->variables.count; i++) {
        Node *variable = module->variables.items[i];
        Builder builder = {module, variable->name_at};
        if (needs_zeroing(module, variable)) {
            Node *lane = wgsl_input(module, entry, "local_invocation_index");
            wgsl_chain(&statements, zero(builder, wgsl_build_name(builder, variable), lane));
        }
    }
    if (statements.first) {
        wgsl_chain(&statements, wgsl_statements((Builder){module, entry->name_at}, "workgroupBarrier();"));
    }
    return statements.first;
}
