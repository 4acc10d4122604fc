// The order of things within and between steps.
#include "engine/counter.h"

#include <stdio.h>
#include <string.h>

static void a_copy_sees_the_dispatches_before_it_and_counts_from_the_yield(void **state) {
    (void)state;
    orr_sim *sim =
        test_sim_start(COUNTER("", "script() { execute(add); copy(Result, Readback); execute(add);"
                                   "  console.log(Readback.total); yield; console.log(Readback.total); },"),
                       NULL);
    test_sim_frames(sim, 4);
    assert_string_equal(test_sim_messages(sim),
                        "schema.ts:9: 0\nschema.ts:9: 1\nschema.ts:9: 1\nschema.ts:9: 3\n");
    orr_sim_destroy(sim);
}

static void shaders_see_time_stand_still_through_a_pass(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(COUNTER("const show = () => { execute(add); copy(Result, Readback); };",
                                          "script() { state.amount = 1; yield; show(); yield;"
                                          "  Params.amount = 1; show(); yield; show(); },"),
                                  NULL);
    static const double seen_frame[] = {0, 0, 2, 2, 2, 4, 6, 6};
    for (size_t frame = 0; frame < 8; frame++) {
        test_sim_frames(sim, 1);
        assert_int_equal(orr_sim_has_value(sim, "Readback"), frame > 0);
        if (frame > 0) {
            assert_value(sim, "Readback.time", seen_frame[frame] / 60);
        }
        assert_value(sim, "Params.time", (double)frame / 60);
    }
    orr_sim_destroy(sim);
}

// Long enough to be rehearsed, and to go round the ring of uniforms many times.
static void every_dispatch_of_a_long_step_sees_its_own_value(void **state) {
    (void)state;
    orr_sim *sim =
        test_sim_start(COUNTER("let rounds = 0;", "script() { for (const i of range(20000)) {"
                                                  "  Params.amount = i % 7; execute(add); rounds++; }"
                                                  "  copy(Result, Readback); console.log(rounds); },"),
                       NULL);
    test_sim_frames(sim, 1);
    assert_value(sim, "Readback.total", 2857 * 21);
    assert_string_equal(test_sim_messages(sim), "schema.ts:9: 20000\n");
    orr_sim_destroy(sim);
}

static void a_loop_that_never_yields_is_refused_before_the_gpu_runs_it(void **state) {
    (void)state;
    const char *const *loops[] = {
        COUNTER("", "script() { while (true) execute(add); },"),
        COUNTER("", "script() { while (Readback.total < 5) { execute(add); copy(Result, Readback); } },")};
    for (size_t i = 0; i < 2; i++) {
        orr_sim *sim = test_sim_start(loops[i], NULL);
        assert_int_equal(test_sim_try_frames(sim, 1, 0), ORR_FAILED);
        assert_true(orr_sim_stats(sim).dispatches < 1000);
        const char *said = test_sim_messages(sim);
        assert_contains(said, "schema.ts:9:");
        assert_contains(said, "yield");
        orr_sim_destroy(sim);
    }
}

static void a_copy_that_nobody_reads_costs_no_submit_and_no_memory(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(
        COUNTER("", "script() { execute(add, { Result: 'Result' }); copy(Result, Readback); yield; },"),
        NULL);
    test_sim_frames(sim, 20000);
    orr_stats early = orr_sim_stats(sim);
    test_sim_frames(sim, 40000);
    assert_value(sim, "Readback.total", 30000);
    assert_true(early.submits < 2000);
    assert_true(orr_sim_stats(sim).host_bytes < early.host_bytes + (512 << 10));
    orr_sim_destroy(sim);
}

// The same random script runs on the engine and, as plain arithmetic, here.
static void random_scripts_agree_with_a_model(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int round = 0; round < 25; round++) {
        char script[4096] = "";
        double amount = 1, total = 0, saved = 0, copied = 0, arrived = 0;
        int frames = 1;
        for (int i = 0; i < 40; i++) {
            static const char *const lines[] = {"execute(add);",
                                                "Params.amount += 2;",
                                                "state.amount = Readback.total % 5;",
                                                "copy(Result, Readback);",
                                                "yield;",
                                                "copy(Result, Saved);",
                                                "copy(Saved, Result);",
                                                "execute(add, { Result: Saved });",
                                                "clear(Saved);"};
            uint64_t line = random_below(&seed, 9);
            snprintf(script + strlen(script), sizeof script - strlen(script), "%s", lines[line]);
            total = line == 0 ? total + amount : line == 6 ? saved : total;
            saved = line == 5 ? total : line == 7 ? saved + amount : line == 8 ? 0 : saved;
            amount = line == 1 ? amount + 2 : line == 2 ? (double)((int)arrived % 5) : amount;
            copied = line == 3 ? total : copied;
            arrived = line == 4 ? copied : arrived;
            frames += line == 4;
        }
        char schema[8192];
        snprintf(schema, sizeof schema,
                 COUNTER_SCHEMA("", "Saved: { type: 'storage', format: 'Tally' }",
                                "script() { %s copy(Result, Readback); },"),
                 script);
        orr_sim *sim = test_sim_start(FILES("schema.ts", schema, "add.wgsl", COUNTER_SHADER("")), NULL);
        test_sim_frames(sim, frames);
        assert_value(sim, "Readback.total", total);
        assert_value(sim, "amount", amount);
        orr_sim_destroy(sim);
    }
}

static void mistakes_in_a_script_are_found_without_running_it(void **state) {
    (void)state;
    const struct {
        const char *const *files;
        const char *said;
    } mistakes[] = {
        {COUNTER("", "script() { if (false) execute('ad'); },"), "did you mean `add`?"},
        {COUNTER("", "script() { execute(add, { Reslt: 'Result' }); },"), "did you mean `Result`?"},
        {COUNTER("", "script() { execute(add, { Result: 'Params' }); },"), "cannot stand in for `Result`"},
        {COUNTER("", "script() { while (Readback.totl < 1) yield; },"), "did you mean `total`?"},
        {COUNTER("", "script() { copy(Readback, Result); },"), "cannot copy `Readback`"},
        {COUNTER("", "script() { console.log(Result.total); },"), "`copy` it to a readback"},
        {COUNTER("", "script() { add(); },"), "write `execute(add)`"},
        {COUNTER("", "script() { swap(Result); },"), "history: 1"},
        {COUNTER("", "script() { execute(add, { workgroupCount: 1.5 }); },"), "whole number"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        orr_sim *sim = test_sim_load(mistakes[i].files, NULL);
        const char *said = test_sim_messages(sim);
        assert_contains(said, mistakes[i].said);
        assert_contains(said, "schema.ts:9:");
        assert_true(orr_sim_failed(sim));
        orr_sim_destroy(sim);
    }
}

static void a_variable_may_share_a_shader_s_name(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(
        COUNTER("const add = 4;", "script() { state.amount = add; execute(add); copy(Result, Readback); },"),
        NULL);
    test_sim_frames(sim, 2);
    assert_value(sim, "Readback.total", 8);
    orr_sim_destroy(sim);
}

static void a_resource_may_be_described_in_a_variable_of_its_own_name(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(
        FILES(
            "schema.ts",
            COUNTER_SCHEMA("const Seen = { type: 'readback', format: 'Tally' }, Knobs = { type: 'uniform', "
                           "obj: state };",
                           "Seen, Knobs",
                           "script() { Knobs.amount = Seen.total + 1; execute(add); copy(Result, Seen); },"),
            "add.wgsl", COUNTER_SHADER("")),
        NULL);
    test_sim_frames(sim, 5);
    assert_value(sim, "Seen.total", 31);
    orr_sim_destroy(sim);
}

static void a_long_loop_may_read_and_copy_a_readback(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(
        COUNTER("", "script() { for (const i of range(200)) { state.amount = Readback.total + 1;"
                    "execute(add); copy(Result, Readback); } },"),
        NULL);
    test_sim_frames(sim, 2);
    assert_value(sim, "Readback.total", 200 + 200 * 201);
    orr_sim_destroy(sim);
}

static void a_failed_assert_stops_the_run_at_its_line(void **state) {
    (void)state;
    orr_sim *sim =
        test_sim_start(FILES("schema.ts", COUNTER_SCHEMA("", "", ""), "add.wgsl",
                             COUNTER_SHADER("print(\"at {}\", orrery.step);\nassert(Result.total < 2.0);")),
                       NULL);
    assert_int_equal(test_sim_try_frames(sim, 10, 0), ORR_FAILED);
    const char *said = test_sim_messages(sim);
    assert_contains(said, "add.wgsl:4: at 1");
    assert_contains(said, "add.wgsl:5:1: error:");
    assert_int_equal(orr_sim_stats(sim).steps, 2);
    orr_sim_destroy(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_sees_the_dispatches_before_it_and_counts_from_the_yield),
        cmocka_unit_test(shaders_see_time_stand_still_through_a_pass),
        cmocka_unit_test(every_dispatch_of_a_long_step_sees_its_own_value),
        cmocka_unit_test(a_loop_that_never_yields_is_refused_before_the_gpu_runs_it),
        cmocka_unit_test(a_copy_that_nobody_reads_costs_no_submit_and_no_memory),
        cmocka_unit_test(random_scripts_agree_with_a_model),
        cmocka_unit_test(mistakes_in_a_script_are_found_without_running_it),
        cmocka_unit_test(a_variable_may_share_a_shader_s_name),
        cmocka_unit_test(a_resource_may_be_described_in_a_variable_of_its_own_name),
        cmocka_unit_test(a_long_loop_may_read_and_copy_a_readback),
        cmocka_unit_test(a_failed_assert_stops_the_run_at_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
