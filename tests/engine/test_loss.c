// The device is lost at each stage of a run. Every stage has a device of its own.
#include "engine/counter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SCHEMA                                                                                               \
    COUNTER_SCHEMA(                                                                                          \
        "", "Large: { type: 'storage', format: 'f32', count: 8e6 }",                                         \
        "script() { execute(add); copy(Result, Readback); yield; state.amount = Readback.total; },")

typedef struct Run {
    orr_gpu *gpu;
    orr_sim *sim;
} Run;

static const char *const files[] = {"schema.ts", SCHEMA, "add.wgsl", COUNTER_SHADER(""), NULL};

static int open_run(void **state) {
    static Run run;
    run = (Run){orr_gpu_create(NULL), test_sim_load(files, NULL)};
    *state = &run;
    return 0;
}

static int close_run(void **state) {
    Run *run = *state;
    orr_sim_destroy(run->sim);
    orr_gpu_destroy(run->gpu);
    return 0;
}

static void begin(const Run *run) {
    assert_int_equal(orr_sim_start(run->sim, run->gpu, NULL), ORR_OK);
    assert_int_equal(orr_sim_run(run->sim, 3), ORR_OK);
}

static void expect_loss(orr_sim *sim, orr_status status) {
    assert_int_equal(status, ORR_FAILED);
    assert_contains(test_sim_messages(sim), "device was lost");
}

static void before_the_start(void **state) {
    const Run *run = *state;
    gpu_lose_device(run->gpu);
    expect_loss(run->sim, orr_sim_start(run->sim, run->gpu, NULL));
}

static void while_the_script_waits_for_a_readback(void **state) {
    const Run *run = *state;
    begin(run);
    assert_int_equal(orr_sim_frame(run->sim, 0), ORR_OK);
    assert_int_equal(orr_sim_frame(run->sim, 0), ORR_OK);
    gpu_lose_device(run->gpu);
    expect_loss(run->sim, orr_sim_run(run->sim, 4));
    assert_true(orr_sim_failed(run->sim));
}

static void in_the_middle_of_a_download(void **state) {
    const Run *run = *state;
    begin(run);
    orr_download *download = orr_download_begin(run->sim, &(orr_download_desc){.resource = "Large"});
    orr_status status = ORR_OK;
    const void *bytes;
    for (size_t size = 1, pieces = 0; status != ORR_FAILED && size;) {
        status = orr_download_next(download, &bytes, &size);
        if (status == ORR_WAITING) {
            orr_gpu_wait(run->gpu);
            size = 1;
        } else if (pieces++ == 0) {
            gpu_lose_device(run->gpu);
        }
    }
    expect_loss(run->sim, status);
    orr_download_end(download);
}

static void before_a_save_which_leaves_the_older_file(void **state) {
    const Run *run = *state;
    begin(run);
    char folder[] = "orrery-XXXXXX", path[32];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/kept", folder);
    orr_recording checkpoint = {.format = ORR_FORMAT_CHECKPOINT, .path = path};
    assert_int_equal(orr_sim_save(run->sim, &checkpoint), ORR_OK);
    double total = test_sim_get(run->sim, "Readback.total");
    assert_int_equal(orr_sim_run(run->sim, 4), ORR_OK);
    gpu_lose_device(run->gpu);
    expect_loss(run->sim, orr_sim_save(run->sim, &checkpoint));

    orr_sim *resumed = test_sim_start(files, NULL);
    assert_int_equal(orr_sim_resume(resumed, path), ORR_OK);
    assert_value(resumed, "Readback.total", total);
    orr_sim_destroy(resumed);
    assert_true(!unlink(path) && !rmdir(folder));
}

static void between_two_runs_of_a_sweep(void **state) {
    const Run *run = *state;
    orr_sweep_desc desc = {.vary = (const char *[]){"amount=1,2"}, .vary_count = 1, .protocol = ""};
    orr_sweep *sweep = orr_sweep_create(run->sim, &desc);
    Run first = {run->gpu, orr_sweep_load(sweep, 0)};
    begin(&first);
    gpu_lose_device(run->gpu);
    orr_sim *second = orr_sweep_load(sweep, 1);
    orr_sim_start(second, run->gpu, &(orr_start_desc){.reusing = first.sim});
    expect_loss(second, orr_sim_run(second, 1));
    orr_sim_destroy(second);
    orr_sim_destroy(first.sim);

    second = orr_sweep_load(sweep, 1);
    assert_int_equal(test_sim_try_start(second, NULL), ORR_OK);
    test_sim_frames(second, 1);
    assert_value(second, "Readback.total", 2);
    orr_sim_destroy(second);
}

#define LOSS(name) cmocka_unit_test_setup_teardown(name, open_run, close_run)

int main(void) {
    const struct CMUnitTest tests[] = {
        LOSS(before_the_start),
        LOSS(while_the_script_waits_for_a_readback),
        LOSS(in_the_middle_of_a_download),
        LOSS(before_a_save_which_leaves_the_older_file),
        LOSS(between_two_runs_of_a_sweep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
