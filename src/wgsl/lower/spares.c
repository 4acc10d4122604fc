// `threads: n` runs n invocations, but a device runs whole workgroups. The spare ones return at once, unless
// the shader has barriers, which they must meet. Then what else they do depends on how the shader is written:
//
//   - It compares its place in the dispatch with a bound: that guard says what they do.
//   - It shares out work by lane, as in loading a tile: they do their share, but no work of their own.
//   - Otherwise they are idle.
#include "wgsl/lower/idle.h"

typedef struct Habits {
    const Module *module;
    bool guards, shares_work;
} Habits;

uint32_t wgsl_declared_spares(const Module *module, size_t axis) {
    uint32_t side = module->program->workgroup_size[axis];
    return (side - module->interface->threads[axis] % side) % side;
}

// Whether a bound parts the invocations of a last workgroup, or lies beyond them. A lower one is about
// something else, such as a boundary condition.
static bool could_be_the_end(const Module *module, double bound) {
    bool could = module->options.sizing != WGSL_SIZE_DECLARED;
    for (size_t axis = 0; axis < 3; axis++) {
        uint32_t threads = module->interface->threads[axis];
        could |= wgsl_declared_spares(module, axis) &&
                 bound > threads - threads % module->program->workgroup_size[axis];
    }
    return could && bound > 1;
}

static bool is_the_count(const Module *module, double bound) {
    const uint32_t *threads = module->interface->threads;
    return bound > 1 && (bound == threads[0] || bound == threads[1] || bound == threads[2]);
}

// `beyond` is 1 if the bound itself is still inside, and else 0.
static void note_bound(Habits *habits, const Node *value, const Node *bound, int beyond) {
    const Module *module = habits->module;
    if (!(value->variation & VARIES_BY_LANE) || bound->variation & VARIES_BY_LANE) {
        return;
    }
    for (uint64_t i = 0; i < wgsl_width(bound->type); i++) {
        double end = bound->value ? wgsl_item(bound->value, i)->real + beyond : 0;
        if (value->variation & IS_POSITION) {
            habits->guards |= !bound->value || could_be_the_end(module, end);
        } else if (value->variation & IS_LANE) {
            habits->guards |= is_the_count(module, end) && end < wgsl_lane_count(module);
            habits->shares_work |= bound->variation & FROM_INPUT || end >= wgsl_lane_count(module);
        }
    }
}

static bool only_returns(const Node *statement) {
    const Node *first = statement->kind == NODE_IF ? statement->kid[1]->kid[0] : NULL;
    return first && first->kind == NODE_RETURN && !statement->kid[2];
}

static bool loads_a_tile(const Node *statement) {
    const Node *root = statement->kind == NODE_ASSIGN ? wgsl_root(statement->kid[0]) : NULL;
    return root && root->space == SPACE_WORKGROUP && statement->kid[1]->variation & FROM_INPUT &&
           statement->kid[0]->variation & VARIES_BY_LANE && !(statement->variation & FROM_OWN_ID);
}

static void note_habits(Habits *habits, const Node *list, bool is_entry, bool in_loop) {
    for (const Node *node = list; node; node = node->next) {
        // Invocations that the author sends away are not needed.
        if (is_entry && only_returns(node)) {
            continue;
        }
        const Node *first = node->kid[0];
        if (node->kind == NODE_BINARY && wgsl_among(node->text, "< <= > >=")) {
            bool is_inside = wgsl_among(node->text, "<= >");
            note_bound(habits, first, node->kid[1], is_inside);
            note_bound(habits, node->kid[1], first, !is_inside);
        } else if (wgsl_calls(node, "min") || wgsl_calls(node, "clamp")) {
            const Node *last = first->next->next ? first->next->next : first->next;
            note_bound(habits, first, last, 1);
            note_bound(habits, last, first, 1);
        }
        habits->shares_work |= in_loop && loads_a_tile(node);
        for (size_t i = 0; i < NODE_KIDS; i++) {
            note_habits(habits, node->kid[i], is_entry, in_loop || wgsl_is_loop(node));
        }
    }
}

static Spares choose(Module *module) {
    const Node *entry = module->entry[STAGE_COMPUTE];
    Habits habits = {.module = module};
    EACH (function, module->functions) {
        if (function->global->unit != UNIT_LIBRARY) {
            note_habits(&habits, function->kid[KID_VALUE], function == entry, false);
        }
    }
    if (habits.guards || habits.shares_work) {
        return habits.guards ? SPARES_GUARDED : SPARES_HELP;
    }
    return entry->effects & EFFECT_BARRIER ? SPARES_IDLE : SPARES_RETURN;
}

// Under a guard, that is only an element of a buffer which every invocation writes by its own id.
static bool is_own_work(const Module *module, const Node *statement, unsigned control) {
    bool is_simple =
        statement->kind == NODE_ASSIGN || statement->kind == NODE_EVALUATE || statement->kind == NODE_LET;
    if (!is_simple || !(statement->effects & EFFECT_PUBLISH) || statement->effects & EFFECT_BARRIER) {
        return false;
    }
    if (module->spares == SPARES_HELP) {
        return statement->variation & FROM_OWN_ID;
    }
    const Node *target = statement->kind == NODE_ASSIGN ? statement->kid[0] : NULL;
    return target && wgsl_root(target)->space == SPACE_STORAGE && target->variation & FROM_OWN_ID &&
           !(control & VARIES_BY_LANE);
}

static bool contributes_own_value(const Node *statement) {
    const Node *call = statement->kind == NODE_LET ? statement->kid[KID_VALUE] : NULL;
    const Node *callee = call ? wgsl_called_function(call) : NULL;
    return callee && callee->global->unit == UNIT_LIBRARY && callee->effects & EFFECT_BARRIER &&
           call->kid[0]->variation & FROM_OWN_ID;
}

static void leave_out_own_work(Node *block, void *context) {
    Module *module = context;
    Chain statements = {0};
    for (Node *rest = wgsl_has_statements(block) ? block->kid[0] : NULL; rest;) {
        Node *statement = wgsl_detach(&rest);
        Builder builder = {module, statement->at};
        Node *was_idle = NULL;
        if (is_own_work(module, statement, block->variation)) {
            wgsl_skip_if(module, statement, wgsl_expression(builder, "orrery_spare"), &statements);
        } else if (module->spares == SPARES_HELP && contributes_own_value(statement)) {
            was_idle = wgsl_statements(builder, "let was_idle = orrery_idle; orrery_idle |= orrery_spare;");
            wgsl_chain(&statements, was_idle);
        }
        wgsl_chain(&statements, statement);
        wgsl_chain(&statements, was_idle ? wgsl_statements(builder, "orrery_idle = $0;", was_idle) : NULL);
        block->kid[0] = statements.first;
    }
}

void wgsl_lower_spares(Module *module) {
    Node *entry = module->entry[STAGE_COMPUTE];
    if (!entry) {
        return;
    }
    bool has_spares = module->options.sizing != WGSL_SIZE_DECLARED || wgsl_declared_spares(module, 0) ||
                      wgsl_declared_spares(module, 1) || wgsl_declared_spares(module, 2);
    module->spares = has_spares ? SPARES_RETURN : SPARES_NONE;
    if (!(entry->effects & (EFFECT_BARRIER | EFFECT_SUBGROUP))) {
        return;
    }
    wgsl_trace_variation(module);
    module->spares = has_spares ? choose(module) : SPARES_NONE;
    bool goes_idle = module->spares == SPARES_IDLE || wgsl_returns_before_barrier(module);
    if (goes_idle || module->spares >= SPARES_HELP) {
        wgsl_separate_effects(module);
    }
    if (module->spares >= SPARES_HELP) {
        EACH (function, module->functions) {
            if (function == entry ||
                (module->spares == SPARES_HELP && wgsl_is_authors_with_barriers(function))) {
                wgsl_walk(function->kid[KID_VALUE], leave_out_own_work, module);
            }
        }
        wgsl_survey(module);
        wgsl_trace_variation(module);
    }
    if (goes_idle) {
        wgsl_skip_when_idle(module, module->spares == SPARES_IDLE);
        wgsl_survey(module);
    }
}
