// What is on screen in a live run: how it is described, reset, and kept through failures, pauses and reloads.
#include "engine/counter.h"
#include "live/host.h"

#include <stdlib.h>
#include <string.h>

#define CONTROLS                                                                                             \
    "presets: { Plain: { mode: 0 }, Double: { amount: 2 } },"                                                \
    "uis: [{ type: 'range', obj: state, name: 'amount', min: 0, max: 9 },"                                   \
    "  { type: 'range', obj: state, name: 'mode', min: 0, max: 9, reset: true },"                            \
    "  { type: 'label', resource: 'Readback', name: 'total', decimalPlaces: 3 }],"

enum { AMOUNT, MODE, TOTAL };

static void assert_screen(Host *host, const char *expected) {
    char *json = json_dumps(host_state_of(host, "screen"), JSON_COMPACT);
    for (char *quote = json; (quote = strchr(quote, '"'));) {
        *quote = '\'';
    }
    assert_string_equal(json, expected);
    free(json);
}

static const char *total(Host *host) {
    return json_string_value(json_array_get(host_state_of(host, "values"), TOTAL));
}

static const char *errors(Host *host) {
    return json_string_value(json_object_get(host_state(host), "errors"));
}

static void the_screen_holds_the_preset_seed_constants_values_and_camera(void **state) {
    (void)state;
    const char *const *files = COUNTER("const N = 4, M = 1, SIZE = N * M;", CONTROLS ADD_AND_COPY);
    Host *host = host_open(test_gpu(), files, NULL);
    host_settle(host, "pause");
    assert_screen(host, "{'preset':null,'seed':0,'constants':[],'settings':[]}");
    host_close(host);

    const char *settings[] = {"M=3", "mode=1", "N=8"};
    host = host_open(test_gpu(), files, &(orr_sim_desc){.settings = settings, .setting_count = 3, .seed = 7});
    host_settle(host, "preset Double\nset camera.pose=10,20,4,1,2,3\nzoom 0 2");
    assert_screen(host, "{'preset':'Double','seed':7,'constants':['N=8','M=3'],"
                        "'settings':['Params.mode=1','camera.pose=10,20,8,1,2,3']}");
    host_settle(host, "set amount=0.123456789\nhome");
    assert_screen(host, "{'preset':null,'seed':7,'constants':['N=8','M=3'],"
                        "'settings':['Params.amount=0.123456789','Params.mode=1']}");
    host_close(host);
}

static void reset_goes_back_to_the_launch_and_defaults_to_the_schema(void **state) {
    (void)state;
    const char *settings[] = {"mode=1", "camera.pose=1,2,3,4,5,6"};
    static const char launch[] =
        "{'preset':'Double','seed':0,'constants':[],'settings':['Params.mode=1','camera.pose=1,2,3,4,5,6']}";
    Host *host = host_open(test_gpu(), COUNTER("", CONTROLS ADD_AND_COPY),
                           &(orr_sim_desc){.preset = "Double", .settings = settings, .setting_count = 2});
    host_settle(host, "");
    host_settle(host, "orbit 0 30 0\nhome");
    assert_screen(host, launch);
    host_settle(host, "set amount=5\nset mode=3\norbit 0 30 0");
    host_settle(host, "act reset");
    assert_screen(host, launch);
    assert_string_equal(total(host), "2.000");
    host_settle(host, "defaults");
    assert_screen(host, "{'preset':null,'seed':0,'constants':[],'settings':[]}");
    assert_string_equal(total(host), "1.000");
    host_close(host);
}

static void values_are_restored_before_the_first_step_and_stale_ones_are_skipped(void **state) {
    (void)state;
    Host *host = host_open(test_gpu(), COUNTER("", CONTROLS ADD_AND_COPY), NULL);
    host_settle(host, "defaults\npreset Gone\nset amont=3\nset amount=4");
    assert_string_equal(total(host), "4.000");
    assert_string_equal(errors(host), "");
    assert_contains(json_string_value(json_object_get(json_object_get(host->state, "notice"), "text")),
                    "did you mean `amount`");
    host_close(host);
}

static void a_new_panel_can_be_given_the_same_screen(void **state) {
    (void)state;
    const char *const *files = COUNTER("", CONTROLS ADD_AND_COPY);
    Host *first = host_open(test_gpu(), files, NULL), *second = host_open(test_gpu(), files, NULL);
    host_settle(first, "act reseed\npreset Double\nset mode=3\norbit 0 9 9\nplot Readback.step");
    host_settle(second, orr_panel_restoring_commands(first->panel));
    assert_true(json_equal(host_state_of(first, "screen"), host_state_of(second, "screen")));
    assert_string_equal(total(second), "2.000");
    assert_non_null(orr_panel_plot_csv(second->panel, "Readback.step", 0));
    host_close(first);
    host_close(second);
}

static void a_new_seed_lasts_through_a_reload_until_a_reset(void **state) {
    (void)state;
    const char *const *files = COUNTER("", CONTROLS ADD_AND_COPY);
    Host *host = host_open(test_gpu(), files, &(orr_sim_desc){.seed = 7});
    host_settle(host, "seed 4000000000");
    host_load(host, files);
    host_settle(host, "");
    assert_int_equal(host_stats(host).seed, 4000000000);
    host_settle(host, "act reset");
    assert_int_equal(host_stats(host).seed, 7);
    host_close(host);
}

static void an_action_s_value_is_a_setting_and_a_step_s_is_not(void **state) {
    (void)state;
    Host *host = host_open(test_gpu(),
                           COUNTER("", CONTROLS "actions: { pick() { state.mode = 6; } },"
                                                "script() { state.amount = orrery.step; execute(add); },"),
                           NULL);
    host_settle(host, "");
    host_settle(host, "act pick");
    host_settle(host, "");
    assert_screen(host, "{'preset':null,'seed':0,'constants':[],'settings':['Params.mode=6']}");
    host_close(host);
}

static void a_bad_pose_is_refused_with_its_mend(void **state) {
    (void)state;
    static const char *const bad[] = {"camera.pose=1,2,3", "camera.pose=0,91,1,0,0,0",
                                      "camera.pose=0,0,0,0,0,0"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        orr_sim *sim =
            test_sim_load(COUNTER("", ""), &(orr_sim_desc){.settings = bad + i, .setting_count = 1});
        assert_true(orr_sim_failed(sim));
        assert_contains(test_sim_messages(sim), "a pitch from -90 to 90");
        orr_sim_destroy(sim);
    }
}

static void a_value_that_failed_the_run_can_be_taken_back(void **state) {
    (void)state;
    static const char *const ways_out[][2] = {
        {"set amount=3\nact restart", "3.000"}, {"act reset", "1.000"}, {"preset Double", "2.000"}};
    Host *host = host_open(test_gpu(),
                           FILES("schema.ts", COUNTER_SCHEMA("", "", CONTROLS ADD_AND_COPY), "add.wgsl",
                                 COUNTER_SHADER("assert(Params.amount < 8.0);")),
                           NULL);
    for (size_t i = 0; i < COUNT_OF(ways_out); i++) {
        host_settle(host, "set amount=9");
        host_settle(host, "set nonsense=1\nset amount=8.5");
        assert_contains(errors(host), "assert");
        assert_null(strstr(errors(host), "nonsense"));
        assert_near(json_number_value(json_array_get(host_state_of(host, "values"), AMOUNT)), 8.5, 0);
        host_settle(host, ways_out[i][0]);
        assert_string_equal(errors(host), "");
        assert_string_equal(total(host), ways_out[i][1]);
    }
    host_close(host);
}

static void a_paused_restart_shows_the_first_step(void **state) {
    (void)state;
    // A restarting slider keeps what the buffers hold.
    static const char *const restarts[][2] = {
        {"act restart", "1.000"}, {"preset Double", "2.000"}, {"set mode=4", "4.000"}};
    Host *host = host_open(test_gpu(), COUNTER("", CONTROLS ADD_AND_COPY), NULL);
    host_settle(host, "");
    host_settle(host, "");
    host_settle(host, "pause");
    for (size_t i = 0; i < COUNT_OF(restarts); i++) {
        host_settle(host, restarts[i][0]);
        host_settle(host, "");
        assert_string_equal(total(host), restarts[i][1]);
        assert_int_equal(host_stats(host).steps, 1);
        assert_true(json_is_true(host_state_of(host, "paused")));
    }
    host_close(host);

    host = host_open(test_gpu(),
                     COUNTER("", "clock: { paused: true }, init() { execute(add); }," ADD_AND_COPY), NULL);
    host_settle(host, "act restart");
    assert_int_equal(host_stats(host).steps, 0);
    host_close(host);
}

static void a_label_never_reads_minus_zero(void **state) {
    (void)state;
    Host *host = host_open(test_gpu(), COUNTER("", CONTROLS ADD_AND_COPY), NULL);
    host_settle(host, "set amount=-0.0004");
    assert_string_equal(total(host), "0.000");
    host_settle(host, "");
    assert_string_equal(total(host), "-0.001");
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_screen_holds_the_preset_seed_constants_values_and_camera),
        cmocka_unit_test(reset_goes_back_to_the_launch_and_defaults_to_the_schema),
        cmocka_unit_test(values_are_restored_before_the_first_step_and_stale_ones_are_skipped),
        cmocka_unit_test(a_new_panel_can_be_given_the_same_screen),
        cmocka_unit_test(a_new_seed_lasts_through_a_reload_until_a_reset),
        cmocka_unit_test(an_action_s_value_is_a_setting_and_a_step_s_is_not),
        cmocka_unit_test(a_bad_pose_is_refused_with_its_mend),
        cmocka_unit_test(a_value_that_failed_the_run_can_be_taken_back),
        cmocka_unit_test(a_paused_restart_shows_the_first_step),
        cmocka_unit_test(a_label_never_reads_minus_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
