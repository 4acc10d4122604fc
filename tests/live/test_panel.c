// The live loop and its protocol, on a clock that the test turns by hand.
#include "live/host.h"
#include "support/check.h"
#include "support/device.h"

#include "base/heap.h"
#include "orrery/orrery.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int open_host(void **state) {
    *state = host_open(test_gpu(), NULL, NULL);
    return host_frame(*state, 1.0 / 60, "") != 1;
}

static int close_host(void **state) {
    host_close(*state);
    return 0;
}

static void jitter_does_not_double_or_drop_steps(void **state) {
    uint64_t seed = 1;
    double late = 0;
    for (int i = 0; i < 200; i++) {
        double later = (double)random_below(&seed, 6000) * 1e-6 - 0.003;
        assert_int_equal(host_frame(*state, 1.0 / 60 + later - late, ""), 1);
        late = later;
    }
}

static void a_second_is_sixty_steps_at_any_frame_rate(void **state) {
    static const int rates[] = {20, 50, 61, 75, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        uint64_t steps = 0;
        for (int k = 0; k < rates[i]; k++) {
            steps += host_frame(*state, 1.0 / rates[i], "");
        }
        assert_near((double)steps, 60, 1);
    }
    assert_int_equal(host_frame(*state, 100, ""), 4);
}

static void a_paused_run_steps_only_when_told(void **state) {
    Host *host = *state;
    assert_int_equal(host_frame(host, 0.1, "pace 16\npause"), 0);
    uint32_t version = orr_panel_picture_version(host->panel);
    assert_int_equal(host_frame(host, 0.1, ""), 0);
    assert_int_equal(orr_panel_picture_version(host->panel), version);
    uint64_t steps = host_frame(host, 0.1, "step\nstep\nstep");
    for (int i = 0; i < 4; i++) {
        steps += host_frame(host, 0.1, "");
    }
    assert_int_equal(steps, 3);
    assert_int_not_equal(orr_panel_picture_version(host->panel), version);
}

static uint64_t settled_steps(Host *host, const char *command) {
    for (int i = 0; i < 6; i++) {
        host_frame(host, 0.001, command);
    }
    return host_frame(host, 0.001, "");
}

static void the_pace_gives_way_to_keep_frames_coming(void **state) {
    Host *host = *state;
    host->seconds_per_step = 0.002;
    assert_int_equal(settled_steps(host, "pace 16"), 16);
    assert_near((double)settled_steps(host, "pace 1024"), 0.1 / 0.002, 1);
    assert_false(orr_panel_is_hurrying(host->panel));
    assert_near((double)settled_steps(host, "pace 1048576"), 0.025 / 0.002, 1);
    assert_true(orr_panel_is_hurrying(host->panel));
    host_frame(host, 0.02, "");
    assert_near((double)host_frame(host, 0.02, ""), 4 * 0.02 / 0.002, 1);
}

static void plots_pair_each_value_with_its_own_time(void **state) {
    Host *host = *state;
    host_frame(host, 1.0 / 60, "plot Readback.circle\nplot Readback.squares");
    for (int i = 0; i < 20; i++) {
        host_frame(host, (1 + i % 3) / 60.0, "");
    }
    json_t *circle, *squares, *sample;
    assert_int_equal(json_unpack(host_state(host), "{s{s[{}{so}{so}]}}", "simulation", "plots", "samples",
                                 &circle, "samples", &squares),
                     0);
    size_t index;
    double x, y, time;
    assert_true(json_array_size(circle) > 5);
    json_array_foreach(circle, index, sample) {
        // A step sees the time at its start.
        json_unpack(sample, "[FFF]", &time, &x, &y);
        assert_near(x, cos(time - 1.0 / 60), 1e-3);
        assert_near(y, sin(time - 1.0 / 60), 1e-3);
    }
    assert_int_equal(json_array_size(squares), 12);
    json_array_foreach(squares, index, sample) {
        json_unpack(sample, "[FF]", &x, &y);
        assert_near(y, x * x, 0);
    }
}

static void telemetry_counts_what_ran(void **state) {
    Host *host = *state;
    for (int i = 0; i < 100; i++) {
        host_frame(host, 0.02, "pace 4");
    }
    double frame_seconds, gpu_seconds, steps, dispatches;
    json_unpack(host_state(host), "{sF sF sF sF}", "frameSeconds", &frame_seconds, "gpuSeconds", &gpu_seconds,
                "stepsPerSecond", &steps, "dispatchesPerFrame", &dispatches);
    assert_near(frame_seconds, 0.02, 1e-9);
    assert_near(steps, 200, 1e-6);
    assert_near(dispatches, 4, 0);
    assert_true(gpu_limits(test_gpu())->has_timestamps ? gpu_seconds > 0 : gpu_seconds < 0);
}

static void no_command_stops_the_run_or_breaks_the_state(void **state) {
    static const char *const verbs[] = {
        "set",          "act",      "preset", "step",  "resume",         "orbit",
        "pan",          "zoom",     "home",   "point", "press",          "plot",
        "unplot",       "defaults", "wheel",  "key",   "down 0 0 5 5 9", "move 1 0 9 -9 0",
        "up 0 0 1 1 9", "\"\\\x1b", ""};
    static const char *const words[] = {"0",
                                        "1",
                                        "-1",
                                        "0.5",
                                        "1e9",
                                        "1e999",
                                        "nan",
                                        "red=",
                                        "red=2",
                                        "reset",
                                        "Dusk",
                                        "\"<",
                                        "Readback",
                                        "Readback.squares[11]",
                                        "Readback.squares[12]",
                                        "é"};
    Host *host = *state;
    uint64_t seed = 5;
    for (int i = 0; i < 1500; i++) {
        char command[128];
        int length = snprintf(command, sizeof command, "%s", verbs[random_below(&seed, COUNT_OF(verbs))]);
        for (uint64_t left = random_below(&seed, 4); left; left--) {
            length += snprintf(command + length, sizeof command - (size_t)length, " %s",
                               words[random_below(&seed, COUNT_OF(words))]);
        }
        host_frame(host, 0.004, command);
        assert_string_equal(json_string_value(json_object_get(host_state(host), "errors")), "");
    }
    host_frame(host, 0.004, "orbit 0 1\nwobble 3");
    assert_contains(orr_panel_state(host->panel),
                    "`orbit` takes 3 numbers\",\"warning: there is no command `wobble`");
    assert_non_null(orr_panel_sim(host->panel));
}

static void a_lost_device_is_reported(void **state) {
    (void)state;
    orr_gpu *gpu = orr_gpu_create(NULL);
    Host *host = host_open(gpu, NULL, NULL);
    for (int i = 0; i < 8; i++) {
        if (i == 3) {
            gpu_lose_device(gpu);
        }
        host_frame(host, 0.3, "");
    }
    assert_null(orr_panel_sim(host->panel));
    assert_contains(orr_panel_state(host->panel), "error: the GPU failed");
    host_close(host);
    orr_gpu_destroy(gpu);
}

#define HOST_TEST(name) cmocka_unit_test_setup_teardown(name, open_host, close_host)

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(jitter_does_not_double_or_drop_steps),
        HOST_TEST(a_second_is_sixty_steps_at_any_frame_rate),
        HOST_TEST(a_paused_run_steps_only_when_told),
        HOST_TEST(the_pace_gives_way_to_keep_frames_coming),
        HOST_TEST(plots_pair_each_value_with_its_own_time),
        HOST_TEST(telemetry_counts_what_ran),
        HOST_TEST(no_command_stops_the_run_or_breaks_the_state),
        cmocka_unit_test(a_lost_device_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
