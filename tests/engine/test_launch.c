// Launches as values that can be held and reordered, and the observer that sees them.
#include "engine/compute/launch.h"
#include "engine/compute/resources.h"
#include "engine/sim/sim.h"
#include "support/check.h"
#include "support/device.h"
#include "support/simulation.h"

enum { CELLS = 4, FROM = 0, TO = 1 };

// `step` sets To = 2 From + 1 in as many cells as it has threads.
static orr_sim *start(void) {
    static const char *const files[] = {
        "schema.ts",
        "const cells = { type: 'storage', format: 'u32', count: 4 };\n"
        "const schema = { resources: { From: cells, To: cells, Other: cells, Past: { ...cells, history: 1 } "
        "},\n"
        " shaders: [{ id: 'step', workgroupSize: 1, threads: 4,\n"
        "  bindings: [{ resource: 'From' }, { resource: 'To', access: 'read_write' }] }] };",
        "step.wgsl",
        "@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
        "  To[id.x] = 2u * From[id.x] + 1u; }",
        NULL};
    return test_sim_start(files, NULL);
}

static Resource *resource(orr_sim *sim, const char *name) {
    return &sim->compute.resources[schema_find_resource(sim->schema, name, (Span){0}, NULL)->index];
}

static Launch step(orr_sim *sim, const char *from, const char *to, uint32_t threads) {
    Launch launch;
    launch_init(&launch, &sim->compute, sim->compute.shaders, sim->schema->at);
    launch_bind(&launch, FROM, resource(sim, from));
    launch_bind(&launch, TO, resource(sim, to));
    launch.size[0] = threads;
    return launch;
}

static orr_status issue_within(orr_sim *sim, void *launch) {
    return launch_issue(&sim->compute, launch);
}

static void issue(orr_sim *sim, Launch launch) {
    orr_status status;
    AWAIT(status, sim_enter_running(sim, issue_within, &launch));
    assert_int_equal(status, ORR_OK);
}

static void expect(orr_sim *sim, const char *name, uint32_t age, const uint32_t expected[CELLS]) {
    uint32_t cells[CELLS];
    test_sim_download(sim, &(orr_download_desc){.resource = name, .age = age}, cells, sizeof cells);
    assert_memory_equal(cells, expected, sizeof cells);
}

static void held_launches_run_in_any_order_with_their_own_bindings_and_sizes(void **state) {
    (void)state;
    static const size_t orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    static const char *const names[] = {"From", "To", "Other"};
    for (size_t n = 0; n < COUNT_OF(orders); n++) {
        orr_sim *sim = start();
        // Launch i goes from resource i to the next, over all but i of the cells.
        Launch held[3];
        for (uint32_t i = 0; i < 3; i++) {
            held[i] = step(sim, names[i], names[(i + 1) % 3], CELLS - i);
        }
        uint32_t model[3][CELLS] = {{0}};
        for (size_t turn = 0; turn < 6; turn++) {
            size_t i = orders[n][turn % 3];
            issue(sim, held[i]);
            for (size_t cell = 0; cell < CELLS - i; cell++) {
                model[(i + 1) % 3][cell] = 2 * model[i][cell] + 1;
            }
        }
        for (size_t i = 0; i < 3; i++) {
            expect(sim, names[i], 0, model[i]);
        }
        orr_sim_destroy(sim);
    }
}

static void a_swap_does_not_change_what_a_held_launch_binds(void **state) {
    (void)state;
    orr_sim *sim = start();
    Launch before = step(sim, "From", "Past", 1);
    resource_swap(resource(sim, "Past"));
    issue(sim, step(sim, "From", "Past", 3));
    issue(sim, before);
    expect(sim, "Past", 0, (uint32_t[]){1, 1, 1, 0});
    expect(sim, "Past", 1, (uint32_t[]){1, 0, 0, 0});
    orr_sim_destroy(sim);
}

typedef struct Watcher {
    char **trace;
    char name;
    bool holds_back;
} Watcher;

static void note(const Watcher *watcher, char hook) {
    *(*watcher->trace)++ = hook;
    *(*watcher->trace)++ = watcher->name;
}

static orr_status admit(void *context) {
    return ((Watcher *)context)->holds_back ? ORR_WAITING : ORR_OK;
}

static void begin(void *watcher, const Task *task) {
    assert_string_equal(task->name, "step");
    note(watcher, '(');
}

static void end(void *watcher, const Task *task) {
    assert_int_equal(task->launch->size[0], 3);
    note(watcher, ')');
}

static void follow(void *watcher, const Task *task) {
    (void)task;
    note(watcher, '+');
}

static void observers_nest_round_a_task_and_can_hold_it_back(void **state) {
    (void)state;
    orr_sim *sim = start();
    char trace[32] = "", *next = trace;
    Watcher watchers[] = {{&next, 'a', false}, {&next, 'b', true}, {&next, 'c', true}};
    for (size_t i = 0; i < COUNT_OF(watchers); i++) {
        uint32_t kinds = TASK_BIT(watchers[i].name == 'c' ? ORR_TASK_COPY : ORR_TASK_COMPUTE);
        observers_add(&sim->compute.observers, (Observer){&watchers[i], kinds, admit, begin, end, follow});
    }
    Launch launch = step(sim, "From", "To", 3);
    assert_int_equal(sim_enter_running(sim, issue_within, &launch), ORR_WAITING);
    expect(sim, "To", 0, (uint32_t[]){0, 0, 0, 0});
    watchers[1].holds_back = false;
    issue(sim, launch);
    expect(sim, "To", 0, (uint32_t[]){1, 1, 1, 0});
    assert_string_equal(trace, "(a(b)b)a+a+b");
    orr_sim_destroy(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(held_launches_run_in_any_order_with_their_own_bindings_and_sizes),
        cmocka_unit_test(a_swap_does_not_change_what_a_held_launch_binds),
        cmocka_unit_test(observers_nest_round_a_task_and_can_hold_it_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
