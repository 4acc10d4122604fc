#include "wgsl/lower/idle.h"

enum { DIVERGES = VARIES_BY_LANE | FROM_WRITABLE };

typedef struct Idler {
    Module *module;
    bool is_entry;
    bool has_early_returns; // so a whole workgroup might be idle
} Idler;

bool wgsl_is_authors_with_barriers(const Node *function) {
    return function->global->unit != UNIT_LIBRARY && function->effects & EFFECT_BARRIER;
}

static bool is_divergent_return(const Node *node, const void *unused) {
    (void)unused;
    return node->kind == NODE_RETURN && node->variation & DIVERGES;
}

// The first statement of the entry point with such a `return`, if it or a later one has a barrier.
static const Node *first_early_return(const Module *module) {
    const Node *first = NULL;
    EACH (statement, module->entry[STAGE_COMPUTE]->kid[KID_VALUE]->kid[0]) {
        first = !first && wgsl_any(statement, is_divergent_return, NULL) ? statement : first;
        if (first && statement->effects & EFFECT_BARRIER) {
            return first;
        }
    }
    return NULL;
}

bool wgsl_returns_before_barrier(const Module *module) {
    return first_early_return(module);
}

static bool is_call_with_effects(const Node *node, const void *unused) {
    (void)unused;
    return node->kind == NODE_CALL && node->effects;
}

static void take_call(const Lift *lift, Node *call, Chain *before) {
    wgsl_lift_operands(lift, call, before);
    wgsl_spill(lift->module, call, NODE_LET, before);
}

// An assignment counts too, so that a `for` is opened up if its update writes to memory.
static bool has_effects(const Node *statement) {
    const Node *expression = wgsl_expression_of(statement);
    return (expression && expression->effects) || (statement->kind == NODE_ASSIGN && statement->effects);
}

static void separate(Module *module, Node *statement, Chain *before) {
    const Lift lift = {module, is_call_with_effects, take_call};
    Node *expression = wgsl_expression_of(statement);
    if (statement->kind == NODE_ASSIGN && statement->kid[0] && expression->effects) {
        wgsl_pin(module, statement->kid[0], before);
    }
    (statement->kind == NODE_EVALUATE ? wgsl_lift_operands : wgsl_lift)(&lift, expression, before);
}

void wgsl_separate_effects(Module *module) {
    EACH (function, module->functions) {
        if (wgsl_is_authors_with_barriers(function) || function == module->entry[STAGE_COMPUTE]) {
            wgsl_hoist((Hoist){module, has_effects, separate}, function);
        }
    }
    wgsl_survey(module);
    wgsl_trace_variation(module);
}

void wgsl_skip_if(Module *module, Node *statement, Node *flag, Chain *before) {
    Builder builder = {module, statement->at};
    if (statement->kind != NODE_LET) {
        wgsl_replace(statement,
                     wgsl_statements(builder, "if !$0 { $1; }", flag, wgsl_copy(module->arena, statement)));
        return;
    }
    Node *holder = wgsl_statements(builder, "var value: $0; if !$1 { value = $2; }",
                                   wgsl_type_node(builder, statement->type), flag, statement->kid[KID_VALUE]);
    wgsl_chain(before, holder);
    statement->kid[KID_VALUE] = wgsl_build_name(builder, holder);
}

static void skip_in_list(const Idler *idler, Node **list);

static void start_trips_with(Node *loop, Node *statements) {
    Node **body = loop->kind == NODE_FOR ? &loop->kid[3]->kid[0] : &loop->kid[0];
    statements->next = *body;
    *body = statements;
}

static void skip_within(const Idler *idler, Node *statement) {
    Builder builder = {idler->module, statement->at};
    for (size_t i = 0; i < NODE_KIDS; i++) {
        bool is_head_of_for = statement->kind == NODE_FOR && i < 3;
        if (statement->kid[i] && statement->kid[i]->kind >= NODE_BLOCK && !is_head_of_for) {
            skip_in_list(idler, &statement->kid[i]);
        }
    }
    if (!wgsl_is_loop(statement)) {
        return;
    }
    if (!(statement->effects & EFFECT_BARRIER) && statement->variation & DIVERGES) {
        start_trips_with(statement, wgsl_statements(builder, "if orrery_idle { break; }"));
    } else if (idler->has_early_returns && statement->effects & EFFECT_BARRIER &&
               (statement->variation || statement->effects & EFFECT_RETURN)) {
        // What would have ended the loop is skipped if nobody is left to do it.
        start_trips_with(statement, wgsl_statements(builder, "if orrery_all_are_idle() { break; }"));
    }
}

static void skip(const Idler *idler, Node *statement, Chain *before) {
    Builder builder = {idler->module, statement->at};
    unsigned effects = statement->effects;
    bool diverges = statement->variation & DIVERGES;
    bool is_noticed = effects & (EFFECT_PUBLISH | EFFECT_SUBGROUP) || (effects & EFFECT_LOOP && diverges);
    bool is_compound =
        statement->kind == NODE_BLOCK || (statement->kind >= NODE_IF && statement->kind <= NODE_CONTINUING);
    bool can_be_wrapped =
        statement->kind != NODE_CASE && statement->kind != NODE_CONTINUING && statement->kind != NODE_BLOCK;
    if (statement->kind == NODE_RETURN) {
        if (idler->is_entry && diverges) {
            wgsl_replace(statement, wgsl_statements(builder, "orrery_idle = true;"));
        }
    } else if (is_compound && (effects & (EFFECT_BARRIER | EFFECT_RETURN) || !diverges || !can_be_wrapped)) {
        skip_within(idler, statement);
    } else if (!(effects & EFFECT_BARRIER) && (is_noticed || (is_compound && effects & EFFECT_LOOP))) {
        wgsl_skip_if(idler->module, statement, wgsl_expression(builder, "orrery_idle"), before);
    }
}

static void skip_in_list(const Idler *idler, Node **list) {
    Chain statements = {0};
    while (*list) {
        Node *statement = wgsl_detach(list);
        skip(idler, statement, &statements);
        wgsl_chain(&statements, statement);
    }
    *list = statements.first;
}

static void skip_in_entry(const Idler *idler, Node *entry, const Node *first) {
    const Node *last = NULL;
    EACH (statement, entry->kid[KID_VALUE]->kid[0]) {
        last = statement->effects & EFFECT_BARRIER ? statement : last;
    }
    Chain statements = {0};
    bool may_be_idle = !first;
    for (Node *rest = entry->kid[KID_VALUE]->kid[0]; rest;) {
        Node *statement = wgsl_detach(&rest);
        may_be_idle |= first && statement == first;
        if (may_be_idle) {
            skip(idler, statement, &statements);
        }
        wgsl_chain(&statements, statement);
        if (last && statement == last) {
            may_be_idle = false;
            wgsl_chain(&statements,
                       wgsl_statements((Builder){idler->module, last->at}, "if orrery_idle { return; }"));
        }
    }
    entry->kid[KID_VALUE]->kid[0] = statements.first;
}

void wgsl_skip_when_idle(Module *module, bool starts_idle) {
    const Node *first = first_early_return(module);
    EACH (function, module->functions) {
        Idler idler = {module, function == module->entry[STAGE_COMPUTE], first != NULL};
        if (idler.is_entry) {
            skip_in_entry(&idler, function, starts_idle ? NULL : first);
        } else if (wgsl_is_authors_with_barriers(function)) {
            skip_in_list(&idler, &function->kid[KID_VALUE]->kid[0]);
        }
    }
}
