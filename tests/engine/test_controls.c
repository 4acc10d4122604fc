// The clock, and changes from outside.
#include "engine/counter.h"

static void set(orr_sim *sim, const char *setting) {
    assert_int_equal(orr_sim_set_text(sim, setting), ORR_OK);
}

static void a_fixed_step_gives_the_same_results_at_any_frame_rate(void **state) {
    (void)state;
    static const int rates[] = {60, 24, 144, 7};
    double dice = 0;
    for (size_t i = 0; i < 4; i++) {
        orr_sim *sim = test_sim_start(COUNTER("", ADD_AND_COPY "clock: { step: 1 / 60 },"), NULL);
        assert_int_equal(test_sim_try_frames(sim, 2 * rates[i], 1.0 / rates[i]), ORR_OK);
        assert_value(sim, "Readback.total", 120);
        assert_value(sim, "Readback.step", 119);
        assert_value(sim, "Readback.time", 119.0 / 60);
        dice = i ? dice : test_sim_get(sim, "Readback.dice");
        assert_value(sim, "Readback.dice", dice);
        orr_sim_destroy(sim);
    }
}

static void a_live_clock_pauses_speeds_up_and_caps_its_catching_up(void **state) {
    (void)state;
    orr_sim *sim =
        test_sim_load(COUNTER("", ADD_AND_COPY "clock: { step: 0.01, speed: 1, maxSteps: 5 },"), NULL);
    assert_int_equal(test_sim_try_start(sim, &(orr_start_desc){.live = true}), ORR_OK);
    test_sim_try_frames(sim, 1, 10);
    assert_value(sim, "Readback.total", 5);
    set(sim, "clock.speed=0.5");
    test_sim_try_frames(sim, 4, 0.01);
    assert_value(sim, "Readback.total", 7);
    orr_sim_pause(sim, true);
    test_sim_try_frames(sim, 4, 0.01);
    assert_value(sim, "Readback.total", 7);
    orr_status status;
    AWAIT(status, orr_sim_step(sim));
    test_sim_frames(sim, 0);
    assert_value(sim, "Readback.total", 8);
    orr_sim_destroy(sim);
}

static void restart_keeps_what_was_set_and_reset_does_not(void **state) {
    (void)state;
    orr_sim *sim =
        test_sim_start(COUNTER("let passes = 0;",
                               "init() { execute(add); },"
                               "script() { state.mode = ++passes; execute(add); copy(Result, Readback); },"),
                       NULL);
    test_sim_frames(sim, 3);
    double dice = test_sim_get(sim, "Readback.dice");
    assert_value(sim, "Readback.total", 4);
    set(sim, "amount=10");
    orr_sim_act(sim, "restart");
    test_sim_frames(sim, 3);
    assert_value(sim, "Readback.total", 40);
    assert_value(sim, "Readback.dice", dice);
    assert_value(sim, "mode", 3);
    orr_sim_act(sim, "reset");
    orr_sim_seed(sim, 5);
    test_sim_frames(sim, 3);
    assert_value(sim, "Readback.total", 4);
    assert_true(test_sim_get(sim, "Readback.dice") != dice);
    orr_sim_destroy(sim);
}

static void a_select_rewinds_time_and_keeps_the_buffers(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(
        COUNTER("", ADD_AND_COPY
                "uis: [{ type: 'select', obj: state, name: 'mode', label: 'Mode',"
                "options: [{ value: 0, text: 'calm' }, { value: 3, text: 'wild' }] },"
                "{ type: 'label', name: 'total', label: 'Total', resource: 'Readback', decimalPlaces: 1 }],"),
        NULL);
    assert_string_equal(orr_sim_control(sim, 1).text, "");
    test_sim_frames(sim, 5);
    set(sim, "mode=wild");
    test_sim_frames(sim, 1);
    assert_value(sim, "Readback.time", 0);
    assert_value(sim, orr_sim_control(sim, 0).name, 3);
    assert_value(sim, orr_sim_control(sim, 1).name, 6);
    assert_string_equal(orr_sim_control(sim, 0).text, "wild");
    assert_string_equal(orr_sim_control(sim, 1).text, "6.0");
    orr_sim_destroy(sim);
}

static void actions_presses_and_presets_run_between_steps_even_while_paused(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(
        COUNTER("const show = () => { execute(add); copy(Result, Readback); };",
                "script() { show(); yield; }, actions: { show }, presets: { Big: { amount: 100 } },"
                "onPress(pointer) { state.amount = pointer.x * pointer.width; show(); },"),
        NULL);
    test_sim_frames(sim, 1);
    orr_sim_pause(sim, true);
    orr_sim_act(sim, "show");
    orr_sim_press(sim, 0, 0.25, 0.5);
    test_sim_frames(sim, 3);
    assert_value(sim, "Readback.total", 2 + 320);
    orr_sim_apply_preset(sim, "Big");
    orr_sim_act(sim, "show");
    test_sim_frames(sim, 1);
    assert_value(sim, "Readback.total", 100);
    orr_sim_destroy(sim);
}

static void on_change_runs_for_the_first_value_and_each_later_one(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(
        COUNTER("", ADD_AND_COPY "uis: [{ type: 'range', obj: state, name: 'mode', min: 0, max: 9, step: 1,"
                                 "onChange(value) { state.amount = value * value; restart(); } }],"),
        &(orr_sim_desc){.settings = FILES("mode=3"), .setting_count = 1});
    test_sim_frames(sim, 2);
    assert_value(sim, "Readback.total", 18);
    set(sim, "mode=4");
    test_sim_frames(sim, 1);
    assert_value(sim, "Readback.total", 16);
    orr_sim_destroy(sim);
}

static void a_constant_can_be_set_before_anything_is_worked_out_from_it(void **state) {
    (void)state;
    orr_sim *sim =
        test_sim_start(FILES("schema.ts", COUNTER_SCHEMA("const N = 2, AREA = N * N;", "", ADD_AND_COPY),
                             "add.wgsl", COUNTER_SHADER("Result.total += f32(AREA);")),
                       &(orr_sim_desc){.settings = FILES("N=5", "amount=0.5"), .setting_count = 2});
    test_sim_frames(sim, 1);
    assert_value(sim, "Readback.total", 25.5);
    orr_sim_destroy(sim);
}

static void a_refused_request_changes_nothing(void **state) {
    (void)state;
    orr_sim *sim = test_sim_start(COUNTER("", ADD_AND_COPY "clock: { speed: 1 },"), NULL);
    static const char *const refused[] = {"amuont=2",   "amount=two", "amount=1,2",
                                          "amount=nan", "amount",     "speed=-1"};
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(orr_sim_set_text(sim, refused[i]), ORR_FAILED);
        assert_contains(test_sim_messages(sim), i ? "error" : "amount`?");
    }
    test_sim_frames(sim, 2);
    assert_value(sim, "Readback.total", 2);
    orr_sim_destroy(sim);
}

static void running_out_of_memory_anywhere_ends_in_a_message(void **state) {
    (void)state;
    int failures = 0;
    for (size_t limit = 1000;; limit += limit / 16, failures++) {
        orr_sim *sim = test_sim_load(COUNTER("", ADD_AND_COPY), &(orr_sim_desc){.memory_limit = limit});
        bool ran = test_sim_try_start(sim, NULL) == ORR_OK && test_sim_try_frames(sim, 2, 0) == ORR_OK;
        assert_contains(test_sim_messages(sim), ran ? "" : "out of memory");
        orr_sim_destroy(sim);
        if (ran) {
            break;
        }
    }
    assert_true(failures > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fixed_step_gives_the_same_results_at_any_frame_rate),
        cmocka_unit_test(a_live_clock_pauses_speeds_up_and_caps_its_catching_up),
        cmocka_unit_test(restart_keeps_what_was_set_and_reset_does_not),
        cmocka_unit_test(a_select_rewinds_time_and_keeps_the_buffers),
        cmocka_unit_test(actions_presses_and_presets_run_between_steps_even_while_paused),
        cmocka_unit_test(on_change_runs_for_the_first_value_and_each_later_one),
        cmocka_unit_test(a_constant_can_be_set_before_anything_is_worked_out_from_it),
        cmocka_unit_test(a_refused_request_changes_nothing),
        cmocka_unit_test(running_out_of_memory_anywhere_ends_in_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
