// wgpu-native puts a guard in every loop, which stops drivers from unrolling it, so local arrays stay in memory.
//
// The body and the update are simply repeated. The counter stays a `var`, whose values the driver works out:
// substituting constants would turn what is harmless at run time, such as a bad index in a dead branch, into errors.
#include "wgsl/passes.h"

enum { MOST_TRIPS = 64, PLAIN_NODES = 1500, INDEXING_NODES = 12000 };

typedef struct Unroller {
    Module *module;
    size_t *budget;
} Unroller;

// The ways out of one trip, other than its end and `return`.
typedef struct Exits {
    bool breaks, continues, continues_from_switch;
} Exits;

static void evaluate_again(Node *node, void *arena) {
    if (node->kind != NODE_LITERAL && !node->is_constant) node->value = wgsl_evaluate(arena, node);
}

// -1 unless it is a constant number of at most MOST_TRIPS.
static int count_trips(Arena *arena, const Node *loop) {
    Node *counter = loop->kid[0];
    Node *condition = loop->kid[1];
    Node *update = loop->kid[2];
    if (!counter || counter->kind != NODE_VAR || !wgsl_is_integer(counter->type) || counter->count != 1 || !condition || !update ||
        update->kind != NODE_ASSIGN || !update->kid[0] || update->kid[0]->declaration != counter) return -1;
    static const Value zero = {0};
    const Node *start = counter->kid[KID_VALUE];
    counter->value = start ? wgsl_convert(arena, start->value, start->type, counter->type) : &zero;
    int trips = 0;
    for (; counter->value && trips <= MOST_TRIPS; trips++) {
        wgsl_walk(condition, evaluate_again, arena);
        if (!condition->value || !condition->value->integer) break;
        wgsl_walk(update, evaluate_again, arena);
        const Node *step = update->kid[1];
        counter->value = *update->text ? wgsl_evaluate_operator(arena, update->text, counter->type, update->kid[0], step)
                                       : wgsl_convert(arena, step->value, step->type, counter->type);
    }
    bool has_ended = counter->value && condition->value && trips <= MOST_TRIPS;
    counter->value = NULL;
    return has_ended ? trips : -1;
}

static size_t size_of(const Node *list) {
    size_t size = 0;
    for (const Node *node = list; node; node = node->next) {
        size++;
        for (size_t i = 0; i < NODE_KIDS; i++) size += size_of(node->kid[i]) * (node->kind == NODE_REPEAT ? node->count : 1);
    }
    return size;
}

// Such an index keeps the array out of registers.
static bool indexes_local(const Node *node, const void *context) {
    (void)context;
    if (node->kind != NODE_INDEX || node->kid[1]->is_constant) return false;
    const Node *root = wgsl_root(node->kid[0]);
    return !root || !root->global || same(wgsl_space_of(root), "private");
}

// With `flag`, also turns each `continue` into a `break`, and makes each `break` run the flag's statement first.
static void find_exits(Arena *arena, Node *list, bool in_switch, Exits *exits, const char *flag) {
    EACH (node, list) {
        if (node->kind == NODE_CONTINUE) {
            exits->continues = true;
            exits->continues_from_switch |= in_switch;
            if (flag) wgsl_replace(node, wgsl_text(arena, node->at, "break", NULL, NULL));
        } else if (node->kind == NODE_BREAK && !in_switch) {
            exits->breaks = true;
            if (flag) wgsl_replace(node, wgsl_text(arena, node->at, arena_format(arena, "%sbreak", flag), NULL, NULL));
        } else if (node->kind >= NODE_BLOCK && node->kind != NODE_FOR && node->kind != NODE_LOOP) {
            for (size_t i = 0; i < NODE_KIDS; i++) find_exits(arena, node->kid[i], in_switch || node->kind == NODE_SWITCH, exits, flag);
        }
    }
}

// A block that `break` leaves, and that has no guard.
static Node *breakable(Arena *arena, Span at, Node *statements) {
    Node *clause = wgsl_node(arena, NODE_CASE, at, wgsl_text(arena, at, "default", NULL, NULL), wgsl_node(arena, NODE_BLOCK, at, statements, NULL));
    return wgsl_node(arena, NODE_SWITCH, at, wgsl_text(arena, at, "0", NULL, NULL), clause);
}

static void repeat(Module *module, Node *loop, int trips, Exits exits) {
    Arena *arena = module->arena;
    Span at = loop->at;
    const char *done = exits.breaks && exits.continues ? wgsl_fresh_name(module, "done") : NULL;
    find_exits(arena, loop->kid[3], false, &exits, done ? arena_format(arena, "%s = true; ", done) : "");
    Chain trip = {0};
    wgsl_chain(&trip, exits.continues ? breakable(arena, at, loop->kid[3]) : loop->kid[3]);
    if (done) wgsl_chain(&trip, wgsl_text(arena, at, arena_format(arena, "if %s { break; }", done), NULL, NULL));
    wgsl_chain(&trip, loop->kid[2]);
    Node *trips_in_turn = wgsl_node(arena, NODE_REPEAT, at, trip.first, NULL);
    trips_in_turn->count = (uint32_t)trips;
    Chain whole = {0};
    wgsl_chain(&whole, loop->kid[0]);
    if (done) wgsl_chain(&whole, wgsl_text(arena, at, arena_format(arena, "var %s = false", done), NULL, NULL));
    wgsl_chain(&whole, exits.breaks ? breakable(arena, at, trips_in_turn) : trips_in_turn);
    wgsl_replace(loop, &(Node){.kind = NODE_BLOCK, .at = at, .kid = {whole.first}});
}

static void unroll(Node *node, void *context) {
    const Unroller *unroller = context;
    Arena *arena = unroller->module->arena;
    int trips = node->kind == NODE_FOR ? count_trips(arena, node) : -1;
    if (trips < 1) return;
    Exits exits = {0};
    find_exits(arena, node->kid[3], false, &exits, NULL);
    size_t size = (size_t)trips * size_of(node->kid[3]);
    size_t limit = wgsl_any(node->kid[3], indexes_local, NULL) ? INDEXING_NODES : PLAIN_NODES;
    if (!exits.continues_from_switch && size <= limit && size <= *unroller->budget) {
        *unroller->budget -= size;
        repeat(unroller->module, node, trips, exits);
    }
}

void wgsl_unroll(Module *module, Node *function, size_t *budget) {
    wgsl_walk(function->kid[KID_VALUE], unroll, &(Unroller){module, budget});
}
