// wgpu-native puts a guard in every loop, which stops drivers from unrolling it, so local arrays stay in
// memory.
//
// The body and the update are simply repeated. The counter stays a `var`, whose values the driver works out:
// substituting constants would turn what is harmless at run time, such as a bad index in a dead branch, into
// errors.
#include "wgsl/passes.h"

enum { MOST_TRIPS = 256, PLAIN_NODES = 1500, INDEXING_NODES = 16000 };

typedef struct Unroller {
    Module *module;
    size_t *budget;
    size_t copies; // of the code at hand, that unrolling the loops round it makes
} Unroller;

// The ways out of one trip, other than its end and `return`.
typedef struct Exits {
    bool breaks, continues, continues_from_switch;
} Exits;

static void evaluate_again(Node *node, void *arena) {
    if (node->kind != NODE_LITERAL && !node->is_constant) {
        node->value = wgsl_evaluate(arena, node);
    }
}

// Whether the loop declares an integer that nothing but its update changes.
static bool is_counted(const Node *loop) {
    const Node *counter = loop->kid[0];
    const Node *update = loop->kid[2];
    return counter && counter->kind == NODE_VAR && wgsl_is_integer(counter->type) && counter->count == 1 &&
           loop->kid[1] && update && update->kind == NODE_ASSIGN && update->kid[0] &&
           update->kid[0]->declaration == counter;
}

// -1 unless it is a constant number of at most MOST_TRIPS.
static int count_trips(Arena *arena, const Node *loop) {
    Node *counter = loop->kid[0];
    Node *condition = loop->kid[1];
    Node *update = loop->kid[2];
    if (!is_counted(loop)) {
        return -1;
    }
    static const Value zero = {0};
    const Node *start = counter->kid[KID_VALUE];
    counter->value = start ? wgsl_convert(arena, start->value, start->type, counter->type) : &zero;
    int trips = 0;
    for (; counter->value && trips <= MOST_TRIPS; trips++) {
        wgsl_walk(condition, evaluate_again, arena);
        if (!condition->value || !condition->value->integer) {
            break;
        }
        wgsl_walk(update, evaluate_again, arena);
        const Node *step = update->kid[1];
        counter->value =
            *update->text ? wgsl_evaluate_operator(arena, update->text, counter->type, update->kid[0], step)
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
        for (size_t i = 0; i < NODE_KIDS; i++) {
            size += size_of(node->kid[i]) * (node->kind == NODE_REPEAT ? node->count : 1);
        }
    }
    return size;
}

static bool is_loop(const Node *node, const void *unused) {
    (void)unused;
    return node->kind == NODE_FOR || node->kind == NODE_LOOP;
}

static bool is_name_of(const Node *node, const void *variable) {
    return node->kind == NODE_NAME && node->declaration == variable;
}

// Unless such an index becomes a constant, it keeps a local array out of registers and costs a bounds check.
// Given a counter, only indices that name it count.
static bool indexes_on_chip(const Node *node, const void *counter) {
    if (node->kind != NODE_INDEX || node->kid[1]->is_constant ||
        (counter && !wgsl_any(node->kid[1], is_name_of, counter))) {
        return false;
    }
    const Node *root = wgsl_root(node->kid[0]);
    return !root || !root->global || wgsl_among(wgsl_space_of(root), "private workgroup");
}

// With `flag`, also turns each `continue` into a `break`, and makes each `break` run the flag's statement
// first.
static void find_exits(Arena *arena, Node *list, bool in_switch, Exits *exits, const char *flag) {
    EACH (node, list) {
        if (node->kind == NODE_CONTINUE) {
            exits->continues = true;
            exits->continues_from_switch |= in_switch;
            if (flag) {
                wgsl_replace(node, wgsl_text(arena, node->at, "break", NULL, NULL));
            }
        } else if (node->kind == NODE_BREAK && !in_switch) {
            exits->breaks = true;
            if (flag) {
                wgsl_replace(node,
                             wgsl_text(arena, node->at, arena_format(arena, "%sbreak", flag), NULL, NULL));
            }
        } else if (node->kind >= NODE_BLOCK && node->kind != NODE_FOR && node->kind != NODE_LOOP) {
            for (size_t i = 0; i < NODE_KIDS; i++) {
                find_exits(arena, node->kid[i], in_switch || node->kind == NODE_SWITCH, exits, flag);
            }
        }
    }
}

// A block that `break` leaves, and that has no guard.
static Node *breakable(Arena *arena, Span at, Node *statements) {
    Node *clause = wgsl_node(arena, NODE_CASE, at, wgsl_text(arena, at, "default", NULL, NULL),
                             wgsl_node(arena, NODE_BLOCK, at, statements, NULL));
    return wgsl_node(arena, NODE_SWITCH, at, wgsl_text(arena, at, "0", NULL, NULL), clause);
}

static Node *repeated(Arena *arena, Node *statements, uint32_t count) {
    Node *node = wgsl_node(arena, NODE_REPEAT, statements->at, statements, NULL);
    node->count = count;
    return node;
}

// The body and then the update, with no need of the loop for `continue`. Adds what they need to `before`.
static Node *whole_trip(Module *module, const Node *loop, Exits exits, Chain *before) {
    Arena *arena = module->arena;
    Span at = loop->at;
    const char *done = exits.breaks && exits.continues ? wgsl_fresh_name(module, "done") : NULL;
    find_exits(arena, loop->kid[3], false, &exits, done ? arena_format(arena, "%s = true; ", done) : "");
    Chain trip = {0};
    wgsl_chain(&trip, exits.continues ? breakable(arena, at, loop->kid[3]) : loop->kid[3]);
    if (done) {
        wgsl_chain(before, wgsl_text(arena, at, arena_format(arena, "var %s = false", done), NULL, NULL));
        wgsl_chain(&trip, wgsl_text(arena, at, arena_format(arena, "if %s { break; }", done), NULL, NULL));
    }
    wgsl_chain(&trip, loop->kid[2]);
    return trip.first;
}

static void repeat(Module *module, Node *loop, int trips, Exits exits) {
    Chain whole = {0};
    wgsl_chain(&whole, loop->kid[0]);
    Node *in_turn = repeated(module->arena, whole_trip(module, loop, exits, &whole), (uint32_t)trips);
    wgsl_chain(&whole, exits.breaks ? breakable(module->arena, loop->at, in_turn) : in_turn);
    wgsl_replace(loop, &(Node){.kind = NODE_BLOCK, .at = loop->at, .kid = {whole.first}});
}

static void unroll(Node *node, void *context) {
    const Unroller *unroller = context;
    Arena *arena = unroller->module->arena;
    int trips = node->kind == NODE_FOR ? count_trips(arena, node) : -1;
    if (trips < 1) {
        return;
    }
    Exits exits = {0};
    find_exits(arena, node->kid[3], false, &exits, NULL);
    size_t size = (size_t)trips * size_of(node->kid[3]);
    // Beside a loop that stays, this one's guard costs nothing, and drivers are slow to compile many loops.
    bool holds_loop = wgsl_any(node->kid[3], is_loop, NULL);
    bool indexes = wgsl_any(node->kid[3], indexes_on_chip, holds_loop ? node->kid[0] : NULL);
    size_t limit = indexes ? INDEXING_NODES : holds_loop ? 0 : PLAIN_NODES;
    if (!exits.continues_from_switch && size <= limit && size <= *unroller->budget) {
        *unroller->budget -= size;
        repeat(unroller->module, node, trips, exits);
    }
}

void wgsl_unroll(Module *module, Node *function, size_t *budget) {
    wgsl_walk(function->kid[KID_VALUE], unroll, &(Unroller){module, budget, 1});
}

// ---- Loops that are too long for that, or of unknown length, take several trips for each test and guard.

enum { EVEN_TRIPS = 32, UNEVEN_TRIPS = 8, TRIP_NODES = 400, BATCH_NODES = 2000 };

static bool may_change(const Node *node) {
    if (wgsl_called_builtin(node) && same(node->kid[0]->text, "arrayLength")) {
        return false;
    }
    const Node *variable = node->kind == NODE_NAME ? node->declaration : NULL;
    if (node->kind == NODE_TEXT || node->has_effects || wgsl_called_function(node) ||
        wgsl_is(node->type, WGSL_POINTER) ||
        (variable && variable->kind == NODE_VAR &&
         (variable->global ? variable->is_written : variable->count))) {
        return true;
    }
    for (size_t i = 0; i < NODE_KIDS; i++) {
        EACH (kid, node->kid[i]) {
            if (may_change(kid)) {
                return true;
            }
        }
    }
    return false;
}

// How far each trip takes the counter towards a bound that stays put; 0 for any other loop.
static int64_t stride_of(const Node *loop) {
    if (loop->kind != NODE_FOR || !is_counted(loop)) {
        return 0;
    }
    const Node *test = loop->kid[1];
    const Node *update = loop->kid[2];
    const char *comparisons = *update->text == '+' ? "< <=" : *update->text == '-' ? "> >=" : NULL;
    bool approaches = comparisons && test->kind == NODE_BINARY && wgsl_among(test->text, comparisons) &&
                      test->kid[0]->declaration == loop->kid[0] && !may_change(test->kid[1]) &&
                      !may_change(update->kid[1]);
    int64_t stride = approaches ? wgsl_natural(update->kid[1]) : 0;
    return stride > 0 && stride <= INT32_MAX / EVEN_TRIPS ? stride : 0;
}

// Takes the size of the list, with all that it calls, from `room`. False if it is too large or holds a loop.
static bool is_small_and_straight(const Node *list, int *room) {
    for (const Node *node = list; node; node = node->next) {
        const Node *callee = wgsl_called_function(node);
        if (--*room < 0 || is_loop(node, NULL) ||
            (callee && !is_small_and_straight(callee->kid[KID_VALUE], room))) {
            return false;
        }
        for (size_t i = 0; i < (node->kind == NODE_REPEAT ? node->count : NODE_KIDS); i++) {
            if (!is_small_and_straight(node->kid[node->kind == NODE_REPEAT ? 0 : i], room)) {
                return false;
            }
        }
    }
    return true;
}

// How many trips each batch takes, up to `most`, if constants show that none is left over; otherwise 0.
static int64_t even_batch(const Node *loop, int64_t stride, int64_t most) {
    const Node *test = loop->kid[1];
    int64_t start = wgsl_natural(loop->kid[0]->kid[KID_VALUE]);
    int64_t span = wgsl_natural(test->kid[1]) - start;
    for (int64_t trips = most; same(test->text, "<") && start >= 0 && span > 0 && 2 * trips > most; trips--) {
        if (span % (trips * stride) == 0) {
            return trips;
        }
    }
    return 0;
}

// A batch while that many trips are left, and then one at a time.
static Node *batch_or_trip(Arena *arena, const Node *loop, Node *trip, int64_t trips, int64_t stride) {
    const Node *test = loop->kid[1];
    const char *has_room = arena_format(arena, "u32(%s) > %uu", *test->text == '<' ? "$1 - $0" : "$0 - $1",
                                        (unsigned)((trips - 1) * stride));
    Node *choice =
        wgsl_node(arena, NODE_IF, loop->at, wgsl_text(arena, loop->at, has_room, test->kid[0], test->kid[1]),
                  wgsl_node(arena, NODE_BLOCK, loop->at, repeated(arena, trip, (uint32_t)trips), NULL));
    choice->kid[2] = wgsl_node(arena, NODE_BLOCK, loop->at, trip, NULL);
    return choice;
}

static void batch(Node *loop, const Unroller *unroller) {
    Arena *arena = unroller->module->arena;
    int64_t stride = stride_of(loop);
    int room = TRIP_NODES;
    if (!stride || !is_small_and_straight(loop->kid[3], &room)) {
        return;
    }
    Exits exits = {0};
    find_exits(arena, loop->kid[3], false, &exits, NULL);
    int size = TRIP_NODES - room + 1;
    size_t share = INDEXING_NODES / unroller->copies;
    int fitting = (int)(share < BATCH_NODES ? share : BATCH_NODES) / size;
    int64_t even = even_batch(loop, stride, fitting < EVEN_TRIPS ? fitting : EVEN_TRIPS);
    int64_t trips = even ? even : fitting < UNEVEN_TRIPS ? fitting : UNEVEN_TRIPS;
    size_t cost = (size_t)(trips * size) * unroller->copies;
    if (exits.continues_from_switch || trips < 2 || cost > *unroller->budget) {
        return;
    }
    *unroller->budget -= cost;
    Chain body = {0};
    Node *trip = whole_trip(unroller->module, loop, exits, &body);

    wgsl_chain(&body, even ? repeated(arena, trip, (uint32_t)trips)
                           : batch_or_trip(arena, loop, trip, trips, stride));
    loop->kid[2] = NULL;
    loop->kid[3] = wgsl_node(arena, NODE_BLOCK, loop->at, body.first, NULL);
}

static void batch_all(Node *list, Unroller unroller) {
    EACH (node, list) {
        Unroller within = unroller;
        within.copies *= node->kind == NODE_REPEAT ? node->count : 1;
        for (size_t i = 0; i < NODE_KIDS; i++) {
            batch_all(node->kid[i], within);
        }
        batch(node, &unroller);
    }
}

void wgsl_batch_trips(Module *module, Node *function, size_t *budget) {
    batch_all(function->kid[KID_VALUE], (Unroller){module, budget, 1});
}
