// Follows the invocation's ids, and whatever else differs between invocations, to all that depends on them.
// A variable has one answer for its whole life, so this can only say too much.
#include "wgsl/analyse/analyse.h"

enum {
    MOST_ROUNDS = 24,
    THROUGH_LOADS = VARIES_BY_LANE | FROM_WRITABLE | FROM_SHARING | FROM_INPUT | FROM_OWN_ID,
    THROUGH_CONTROL = VARIES_BY_LANE | FROM_WRITABLE | FROM_SHARING | FROM_OWN_ID,
};

typedef struct Tracer {
    Module *module;
    Node *function, *loop;
    // First each function's result is traced from within it alone, so that one call does not taint another.
    bool follows_arguments;
    bool has_changed;
    uint8_t everywhere; // for when the rounds run out
} Tracer;

static void add(Tracer *tracer, Node *node, unsigned bits) {
    tracer->has_changed |= (bits & ~node->variation) != 0;
    node->variation |= (uint8_t)bits;
}

static unsigned of_input(const Node *input) {
    const char *builtin = wgsl_builtin_of(input);
    if (same(builtin, "global_invocation_id")) {
        return VARIES_BY_LANE | FROM_OWN_ID | IS_POSITION;
    }
    if (wgsl_among(builtin, "workgroup_id num_workgroups subgroup_size num_subgroups")) {
        return same(builtin, "workgroup_id") ? IS_POSITION : 0;
    }
    return VARIES_BY_LANE | (starts_with(builtin, "local") ? IS_LANE : 0);
}

static unsigned of_variable(const Node *variable) {
    if (!variable->global || variable->space == SPACE_PRIVATE) {
        bool is_librarys = variable->global && variable->global->unit == UNIT_LIBRARY;
        return variable->variation | (is_librarys ? VARIES_BY_LANE : 0) |
               (variable->global ? FROM_WRITABLE : 0);
    }
    if (variable->space == SPACE_WORKGROUP) {
        return FROM_WRITABLE;
    }
    return FROM_INPUT | (variable->global->is_writable ? FROM_WRITABLE : 0);
}

static unsigned trace(Tracer *tracer, Node *expression, unsigned control);

static unsigned trace_call(Tracer *tracer, Node *call, unsigned control) {
    Node *function = call->declaration;
    Node *parameter = function && tracer->follows_arguments ? function->kid[KID_LIST] : NULL;
    unsigned given = 0;
    EACH (argument, call->kid[0]) {
        given |= trace(tracer, argument, control);
        if (parameter) {
            add(tracer, parameter, argument->variation);
            parameter = parameter->next;
        }
    }
    if (wgsl_calls(call, "arrayLength") || wgsl_calls_any(call, BUILTIN_BARRIER)) {
        return wgsl_calls(call, "arrayLength") ? FROM_INPUT : FROM_SHARING;
    }
    if (!function) {
        return given |
               (wgsl_calls_any(call, BUILTIN_WRITES | BUILTIN_SUBGROUP | BUILTIN_DERIVATIVE) ? VARIES_BY_LANE
                                                                                             : 0);
    }
    EACH (argument, call->kid[0]) {
        Node *root = wgsl_is(argument->type, WGSL_POINTER) ? wgsl_root(argument) : NULL;
        if (root) {
            add(tracer, root, given | function->variation | control);
        }
    }
    bool combines_lanes = function->global->unit == UNIT_LIBRARY && function->effects & EFFECT_BARRIER;
    return function->variation | (combines_lanes ? 0 : given);
}

static unsigned trace(Tracer *tracer, Node *expression, unsigned control) {
    Node *node = expression;
    if (!node || !wgsl_is_expression(node) || wgsl_is_constant(node)) {
        return 0;
    }
    unsigned bits = tracer->everywhere;
    const Node *base = node->kind == NODE_MEMBER ? node->kid[0]->declaration : NULL;
    const Node *inputs =
        base && base->kind == NODE_PARAMETER && tracer->function == tracer->module->entry[STAGE_COMPUTE]
            ? wgsl_struct_declaration(tracer->module, base->type)
            : NULL;
    if (inputs) {
        EACH (field, inputs->kid[KID_LIST]) {
            bits |= same(field->text, node->text) ? of_input(field) : 0;
        }
    } else if (node->kind == NODE_NAME) {
        bits |= of_variable(node->declaration);
    } else if (node->kind == NODE_CALL) {
        bits |= trace_call(tracer, node, control);
    } else {
        EACH (operand, node->kid[0]) {
            bits |= trace(tracer, operand, control);
        }
        bits |= trace(tracer, node->kid[1], control) & (node->kind == NODE_INDEX ? THROUGH_LOADS : ~0U);
    }
    // The workgroup's place and the lane's add up to the invocation's own.
    bits |= bits & IS_POSITION && bits & IS_LANE ? FROM_OWN_ID : 0;
    node->variation = (uint8_t)bits;
    return bits;
}

static void trace_statements(Tracer *tracer, Node *list, unsigned control);

static void trace_loop(Tracer *tracer, Node *loop, unsigned control) {
    Node *outer = tracer->loop;
    bool is_for = loop->kind == NODE_FOR;
    trace_statements(tracer, is_for ? loop->kid[0] : NULL, control);
    add(tracer, loop, (trace(tracer, loop->kid[1], control) | control) & THROUGH_CONTROL);
    tracer->loop = loop;
    trace_statements(tracer, loop->kid[is_for ? 3 : 0], loop->variation);
    trace_statements(tracer, loop->kid[2], loop->variation);
    tracer->loop = outer;
    if (outer && loop->effects & EFFECT_RETURN && !(outer->effects & EFFECT_BARRIER)) {
        add(tracer, outer, loop->variation);
    }
    if (!tracer->follows_arguments && !(loop->effects & EFFECT_BARRIER)) {
        add(tracer, tracer->function, loop->variation);
    }
}

static void trace_statement(Tracer *tracer, Node *node, unsigned control) {
    if (wgsl_is_loop(node)) {
        trace_loop(tracer, node, control);
        return;
    }
    unsigned own = trace(tracer, node->kid[0], control) | trace(tracer, node->kid[1], control);
    Node *root = node->kind == NODE_ASSIGN ? wgsl_root(node->kid[0]) : NULL;
    add(tracer, node, own | control);
    if (root) {
        add(tracer, root, own | control);
    }
    bool returns = node->kind == NODE_RETURN;
    if (returns && !tracer->follows_arguments) {
        add(tracer, tracer->function, own | control);
    }
    bool jumps = node->kind == NODE_BREAK || node->kind == NODE_BREAK_IF || node->kind == NODE_CONTINUE;
    if (tracer->loop && (jumps || (returns && !(tracer->loop->effects & EFFECT_BARRIER)))) {
        add(tracer, tracer->loop, ((returns ? 0 : own) | control) & THROUGH_CONTROL);
    }
    for (size_t i = 0; i < 3; i++) {
        if (node->kid[i] && node->kid[i]->kind >= NODE_BLOCK) {
            trace_statements(tracer, node->kid[i], (own | control) & THROUGH_CONTROL);
        }
    }
}

static void trace_statements(Tracer *tracer, Node *list, unsigned control) {
    EACH (node, list) {
        trace_statement(tracer, node, control);
    }
}

static void trace_all(Tracer *tracer) {
    tracer->has_changed = true;
    for (int round = 0; tracer->has_changed && round <= MOST_ROUNDS; round++) {
        tracer->has_changed = false;
        tracer->everywhere |= round == MOST_ROUNDS ? VARIES_BY_LANE : 0;
        EACH (function, tracer->module->functions) {
            tracer->function = function;
            trace_statements(tracer, function->kid[KID_VALUE], 0);
        }
    }
}

static void forget(Node *node, void *unused) {
    (void)unused;
    node->variation = 0;
}

void wgsl_trace_variation(Module *module) {
    wgsl_walk(module->functions, forget, NULL);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        EACH (input, module->entry[stage] ? module->entry[stage]->kid[KID_LIST] : NULL) {
            input->variation = (uint8_t)of_input(input);
        }
    }
    Tracer tracer = {.module = module};
    trace_all(&tracer);
    tracer.follows_arguments = true;
    trace_all(&tracer);
}
