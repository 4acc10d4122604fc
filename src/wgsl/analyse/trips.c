// Counts the trips of a `for` loop by running its counter.
#include "wgsl/analyse/analyse.h"
#include "wgsl/constant/evaluate.h"

static void evaluate_again(Node *node, void *evaluation) {
    if (wgsl_is_expression(node) && !wgsl_is_constant(node)) {
        node->value = wgsl_evaluate(evaluation, node);
    }
}

bool wgsl_is_counted(const Node *loop) {
    const Node *counter = loop->kid[0];
    const Node *update = loop->kid[2];
    return loop->kind == NODE_FOR && counter && counter->kind == NODE_VAR && wgsl_is_integer(counter->type) &&
           counter->count == 1 && loop->kid[1] && update && update->kind == NODE_ASSIGN && update->kid[0] &&
           update->kid[0]->declaration == counter;
}

static Trips run(Evaluation *evaluation, const Node *loop, int most) {
    static const Value zero = {0};
    Node *counter = loop->kid[0];
    Node *condition = loop->kid[1];
    Node *update = loop->kid[2];
    Trips trips = {.low = INT64_MAX, .high = INT64_MIN};
    counter->value = counter->kid[KID_VALUE] ? counter->kid[KID_VALUE]->value : &zero;
    for (; counter->value && trips.count <= most; trips.count++) {
        wgsl_walk(condition, evaluate_again, evaluation);
        if (!condition->value || !condition->value->integer) {
            return condition->value ? trips : (Trips){.count = -1};
        }
        trips.low = counter->value->integer < trips.low ? counter->value->integer : trips.low;
        trips.high = counter->value->integer > trips.high ? counter->value->integer : trips.high;
        wgsl_walk(update, evaluate_again, evaluation);
        counter->value = *update->text ? wgsl_evaluate_operator(evaluation, update->text, counter->type,
                                                                update->kid[0], update->kid[1])
                                       : update->kid[1]->value;
    }
    return (Trips){.count = -1};
}

Trips wgsl_count_trips(Arena *arena, const Node *loop, int most) {
    if (!wgsl_is_counted(loop)) {
        return (Trips){.count = -1};
    }
    Arena scratch = {.heap = arena->heap};
    Trips trips = run(&(Evaluation){.arena = &scratch}, loop, most);
    // No node may keep a value that belongs to one trip.
    Evaluation lasting = {.arena = arena};
    loop->kid[0]->value = NULL;
    wgsl_walk(loop->kid[1], evaluate_again, &lasting);
    wgsl_walk(loop->kid[2], evaluate_again, &lasting);
    arena_release(&scratch);
    return trips;
}
