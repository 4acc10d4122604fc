// Finds barriers and derivatives that only some invocations reach, as WGSL's uniformity analysis does.
//
// Each value, and the flow of control, carries the set of things that it depends on. Loops are gone through
// until nothing changes; a function that would take too long is assumed to be right. A pointer parameter
// has one such set for its address and its contents together, which can err either way.
#include "wgsl/analyse/analyse.h"

typedef uint64_t Taint;
// VARYING differs between invocations. WRITABLE comes from memory that they could change, though it is the
// same for all unless they race. CALLER is the control flow at the call, and the rest are parameters.
enum {
    VARYING = 1,
    WRITABLE = 2,
    UNSURE = VARYING | WRITABLE,
    CALLER = 4,
    FIRST_PARAMETER = 3,
    MOST_PARAMETERS = 61,
    WORK_PER_NODE = 200,
    MOST_WORK = 1 << 22
};

typedef struct Uniformity {
    Taint required, result,
        stored; // what must be uniform; what the result, and what pointers are left with, depend on
    const char *reason;
} Uniformity;

// One point in the function. It is unreachable while `values` is NULL.
typedef struct State {
    Taint control;
    Taint *values; // by slot
} State;

typedef struct Exits {
    State broken, continued;
    size_t breaks;
} Exits;

typedef struct Analysis {
    Module *module;
    const Node *function;
    Uniformity *summary;
    State now;
    Exits *to_break, *to_continue;
    size_t jumps; // how often a `return`, or a `break` or `continue` not yet landed, has been met
    size_t returns;
    int64_t work;
} Analysis;

static Taint expression(Analysis *analysis, const Node *node);
static void statements(Analysis *analysis, const Node *list);

// Returns whether `into` grew.
static bool merge(Analysis *analysis, State *into, const State *from) {
    if (!from->values) {
        return false;
    }
    size_t count = analysis->function->slot;
    bool grew = !into->values || (from->control & ~into->control);
    into->values = into->values ? into->values : ARENA_ARRAY(analysis->module->arena, Taint, count + 1);
    into->control |= from->control;
    for (size_t i = 0; i < count; i++) {
        grew |= (from->values[i] & ~into->values[i]) != 0;
        into->values[i] |= from->values[i];
    }
    analysis->work -= (int64_t)count;
    return grew;
}

static State copy(Analysis *analysis, const State *state) {
    State result = {0};
    merge(analysis, &result, state);
    return result;
}

static void require(Analysis *analysis, const Node *call, Taint taint, const char *reason) {
    Module *module = analysis->module;
    analysis->summary->required |= taint & ~(Taint)UNSURE;
    analysis->summary->reason = taint & ~(Taint)UNSURE ? reason : analysis->summary->reason;
    if (!(taint & UNSURE) || analysis->work < 0) {
        return;
    }
    bool is_barrier = strstr(reason, "Barrier") || same(reason, "workgroupUniformLoad");
    const char *what = same(call->text, reason) ? "" : arena_format(module->arena, " uses `%s` and", reason);
    const char *message =
        arena_format(module->arena, "`%s`%s might be reached by only some invocations", call->text, what);
    // Those that do come to a barrier would wait for the rest, or go on with what the rest never wrote.
    if (is_barrier && taint & VARYING) {
        diag_error(module->diags, call->at, "%s", message);
    } else {
        wgsl_unportable(module, call->at, message);
    }
    diag_mend(
        module->diags, "%s",
        starts_with(reason, "textureSample")
            ? "sample before the `if` or `return`, or use `textureSampleLevel`"
            : "call it outside any `if` or loop that depends on the invocation or on writable memory, and "
              "not after such a `return` in a helper; put the work inside an `if` instead");
}

static Taint variable(Analysis *analysis, const Node *declaration) {
    if (!declaration || !declaration->global) {
        return declaration && declaration->slot < analysis->function->slot
                   ? analysis->now.values[declaration->slot]
                   : 0;
    }
    if (declaration->kind != NODE_VAR) {
        return 0;
    }
    if (declaration->space == SPACE_PRIVATE) {
        return declaration->variation & VARIES_BY_LANE ? VARYING : WRITABLE;
    }
    return declaration->space == SPACE_WORKGROUP || declaration->global->is_writable ? WRITABLE : 0;
}

// Of the place that a reference or pointer names, rather than what is there.
static Taint place(Analysis *analysis, const Node *node) {
    if (node->kind == NODE_NAME) {
        return 0;
    }
    if (node->kind != NODE_INDEX && node->kind != NODE_MEMBER && node->kind != NODE_UNARY) {
        return expression(analysis, node);
    }
    Taint base = place(analysis, node->kid[0]);
    return base | (node->kid[1] ? expression(analysis, node->kid[1]) : 0);
}

static void store(Analysis *analysis, const Node *target, Taint taint, bool replaces) {
    const Node *root = wgsl_root(target);
    if (!root || root->global) {
        return;
    }
    Taint *value = &analysis->now.values[root->slot];
    *value = (replaces ? 0 : *value) | taint | analysis->now.control;
    analysis->summary->stored |= root->kind == NODE_PARAMETER ? *value : 0;
}

static Taint call_function(Analysis *analysis, const Node *call, const Node *function) {
    const Uniformity *callee = function->global->uniformity;
    Taint control = analysis->now.control;
    Taint required = callee->required & CALLER ? control : 0;
    Taint result = callee->result & UNSURE;
    Taint stored = callee->stored & UNSURE;
    unsigned bit = FIRST_PARAMETER;
    EACH (argument, call->kid[0]) {
        Taint taint = expression(analysis, argument) | control;
        Taint mask = bit < 64 ? (Taint)1 << bit++ : 0;
        required |= callee->required & mask ? taint : 0;
        result |= callee->result & mask ? taint : 0;
        stored |= callee->stored & mask ? taint : 0;
    }
    if (callee->required) {
        require(analysis, call, required, callee->reason);
    }
    const Node *parameter = function->kid[KID_LIST];
    for (const Node *argument = call->kid[0]; argument;
         argument = argument->next, parameter = parameter->next) {
        if (parameter->is_written) {
            store(analysis, argument, stored, false);
        }
    }
    return result;
}

static Taint call(Analysis *analysis, const Node *node) {
    const Node *function = wgsl_called_function(node);
    if (function) {
        return call_function(analysis, node, function);
    }
    if (wgsl_calls(node, "arrayLength")) {
        return 0;
    }
    if (wgsl_calls_any(node, BUILTIN_BARRIER)) {
        require(analysis, node, analysis->now.control | (node->kid[0] ? place(analysis, node->kid[0]) : 0),
                node->text);
        return 0;
    }
    Taint taint = 0;
    EACH (argument, node->kid[0]) {
        taint |= expression(analysis, argument);
    }
    if (wgsl_calls_any(node, BUILTIN_DERIVATIVE) && !analysis->module->allows_divergent_derivatives) {
        require(analysis, node, analysis->now.control, node->text);
    }
    return taint |
           (wgsl_calls_any(node, BUILTIN_DERIVATIVE | BUILTIN_WRITES | BUILTIN_SUBGROUP) ? VARYING : 0);
}

static Taint expression(Analysis *analysis, const Node *node) {
    analysis->work--;
    if (!node || wgsl_is_constant(node)) {
        return 0;
    }
    if (node->kind == NODE_NAME) {
        return variable(analysis, node->declaration);
    }
    if (node->kind == NODE_CALL || node->kind == NODE_CONSTRUCT) {
        return call(analysis, node);
    }
    Taint left = expression(analysis, node->kid[0]);
    Taint control = analysis->now.control;
    analysis->now.control |= node->kind == NODE_BINARY && wgsl_among(node->text, "&& ||") ? left : 0;
    Taint right = expression(analysis, node->kid[1]);
    analysis->now.control = control;
    return left | right;
}

static void jump(Analysis *analysis, State *to) {
    merge(analysis, to, &analysis->now);
    analysis->now.values = NULL;
}

// `if` and `switch`. The invocations come together again afterwards, unless some left by another way.
static void branch(Analysis *analysis, const Node *node) {
    Taint control = analysis->now.control;
    analysis->now.control |= expression(analysis, node->kid[0]);
    State start = analysis->now;
    Exits exits = {0};
    Exits *outer = analysis->to_break;
    size_t jumps = analysis->jumps;
    bool is_switch = node->kind == NODE_SWITCH;
    analysis->to_break = is_switch ? &exits : outer;
    const Node *clause = node->kid[1];
    for (size_t i = 1; is_switch ? clause != NULL : i <= 2; i++) {
        analysis->now = copy(analysis, &start);
        statements(analysis, is_switch ? clause->kid[1] : node->kid[i]);
        jump(analysis, &exits.broken);
        clause = is_switch ? clause->next : NULL;
    }
    analysis->jumps -= exits.breaks;
    analysis->to_break = outer;
    analysis->now = exits.broken;
    if (analysis->jumps == jumps) {
        analysis->now.control = control;
    }
}

static void leave_if(Analysis *analysis, const Node *condition) {
    if (!condition || !analysis->now.values) {
        return;
    }
    analysis->now.control |= expression(analysis, condition);
    merge(analysis, &analysis->to_break->broken, &analysis->now);
}

static void loop(Analysis *analysis, const Node *node) {
    bool is_for = node->kind == NODE_FOR;
    if (is_for) {
        statements(analysis, node->kid[0]);
    }
    Analysis outer = *analysis;
    State head = analysis->now;
    Exits exits = {0};
    analysis->to_break = analysis->to_continue = &exits;
    do {
        analysis->now = copy(analysis, &head);
        leave_if(analysis, node->kid[1]);
        statements(analysis, node->kid[is_for ? 3 : 0]);
        merge(analysis, &analysis->now, &exits.continued);
        const Node *last = node->kid[is_for ? 2 : 0];
        while (!is_for && last && last->kind != NODE_CONTINUING) {
            last = last->next;
        }
        statements(analysis, is_for || !last ? last : last->kid[0]);
    } while (merge(analysis, &head, &analysis->now) && analysis->work > 0);
    analysis->now = exits.broken;
    analysis->now.control =
        analysis->returns == outer.returns ? outer.now.control : head.control | exits.broken.control;
    analysis->jumps = outer.jumps + (analysis->returns - outer.returns);
    analysis->to_break = outer.to_break;
    analysis->to_continue = outer.to_continue;
}

static void statement(Analysis *analysis, const Node *node) {
    switch (node->kind) {
    case NODE_BLOCK:
        statements(analysis, node->kid[0]);
        break;
    case NODE_LET:
    case NODE_VAR:
        analysis->now.values[node->slot] = expression(analysis, node->kid[KID_VALUE]) | analysis->now.control;
        break;
    case NODE_ASSIGN: {
        const Node *target = node->kid[0];
        Taint taint = target ? place(analysis, target) : 0;
        taint |= expression(analysis, node->kid[1]);
        bool is_whole = target && (target->kind == NODE_NAME ||
                                   (target->kind == NODE_UNARY &&
                                    target->type == (wgsl_root(target) ? wgsl_root(target)->type : NULL)));
        store(analysis, target, taint, is_whole && !*node->text);
        break;
    }
    case NODE_EVALUATE:
        expression(analysis, node->kid[0]);
        break;
    case NODE_IF:
    case NODE_SWITCH:
        branch(analysis, node);
        break;
    case NODE_FOR:
    case NODE_LOOP:
        loop(analysis, node);
        break;
    case NODE_BREAK_IF:
        leave_if(analysis, node->kid[0]);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        analysis->jumps++;
        analysis->to_break->breaks += node->kind == NODE_BREAK;
        jump(analysis,
             node->kind == NODE_BREAK ? &analysis->to_break->broken : &analysis->to_continue->continued);
        break;
    case NODE_RETURN:
        analysis->summary->result |= expression(analysis, node->kid[0]) | analysis->now.control;
        analysis->jumps++;
        analysis->returns++;
        analysis->now.values = NULL;
        break;
    default:
        break;
    }
}

static void statements(Analysis *analysis, const Node *list) {
    for (const Node *node = list; node && analysis->now.values && analysis->work > 0; node = node->next) {
        statement(analysis, node);
    }
}

static bool is_uniform_input(const Module *module, const Node *input) {
    const Node *whole = wgsl_struct_declaration(module, input->type);
    EACH (field, whole ? whole->kid[KID_LIST] : NULL) {
        if (!is_uniform_input(module, field)) {
            return false;
        }
    }
    return whole ||
           wgsl_among(wgsl_builtin_of(input), "workgroup_id num_workgroups subgroup_size num_subgroups");
}

// The function's `slot` counts its declarations, and its `count` all its nodes.
static void number_declaration(Node *node, void *context) {
    Node *function = context;
    function->count++;
    if (node->kind == NODE_PARAMETER || node->kind == NODE_LET || node->kind == NODE_VAR) {
        node->slot = function->slot++;
    }
}

static void check_function(Module *module, Node *function) {
    Uniformity *summary = ARENA_NEW(module->arena, Uniformity);
    function->global->uniformity = summary;
    function->slot = function->count = 0;
    wgsl_walk(function->kid[KID_LIST], number_declaration, function);
    wgsl_walk(function->kid[KID_VALUE], number_declaration, function);
    int64_t work = (int64_t)function->count * WORK_PER_NODE;
    Analysis analysis = {.module = module,
                         .function = function,
                         .summary = summary,
                         .work = work < MOST_WORK ? work : MOST_WORK};
    Exits none = {0};
    analysis.to_break = analysis.to_continue = &none;
    analysis.now = (State){CALLER, ARENA_ARRAY(module->arena, Taint, function->slot + 1)};
    bool is_entry = function == module->entry[STAGE_COMPUTE] || function == module->entry[STAGE_FRAGMENT];
    EACH (parameter, function->kid[KID_LIST]) {
        Taint own = parameter->slot < MOST_PARAMETERS ? (Taint)1 << (FIRST_PARAMETER + parameter->slot) : 0;
        analysis.now.values[parameter->slot] = is_entry ? !is_uniform_input(module, parameter) : own;
    }
    statements(&analysis, function->kid[KID_VALUE]);
}

void wgsl_check_uniformity(Module *module) {
    const Node *compute = module->entry[STAGE_COMPUTE];
    if (compute && !(compute->effects & EFFECT_BARRIER)) {
        return;
    }
    wgsl_trace_variation(module);
    EACH (function, module->functions) {
        check_function(module, function);
    }
}
