// Checkpoints through the public API, where hundreds of runs can share one device.
#include "support/check.h"
#include "support/device.h"
#include "support/simulation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GOLDEN ORRERY_ROOT "/tests/data/golden"

enum { MOST_BYTES = 1 << 16, FRAMES = 40 };

typedef struct File {
    char bytes[MOST_BYTES];
    size_t size;
} File;

static char path[] = "/tmp/orrery-checkpoint-XXXXXX";

static orr_sim *start(uint32_t seed) {
    orr_sim *sim = orr_sim_open(GOLDEN, &(orr_sim_desc){.seed = seed});
    assert_int_equal(test_sim_try_start(sim, NULL), ORR_OK);
    return sim;
}

static void save(orr_sim *sim, File *file) {
    assert_int_equal(orr_sim_save(sim, &(orr_recording){.format = ORR_FORMAT_CHECKPOINT, .path = path}),
                     ORR_OK);
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    file->size = fread(file->bytes, 1, sizeof file->bytes, stream);
    fclose(stream);
    assert_uint_in_range(file->size, 1, MOST_BYTES - 1);
}

// What happens from outside follows from the seed and the frame alone. Frames hold from none to three steps.
static void run_frame(orr_sim *sim, uint32_t seed, uint32_t frame) {
    uint64_t random = (uint64_t)seed * FRAMES + frame;
    uint64_t event = random_below(&random, 24);
    orr_status status = event == 0  ? orr_sim_act(sim, random_below(&random, 2) ? "restart" : "reset")
                        : event < 3 ? orr_sim_act(sim, "boost")
                        : event < 5 ? orr_sim_press(sim, 0, (double)random_below(&random, 100) / 100.0, 0.5)
                        : event == 5
                            ? orr_sim_set(sim, "gain", &(double){(double)random_below(&random, 50)}, 1)
                            : ORR_OK;
    assert_int_equal(status, ORR_OK);
    assert_int_equal(test_sim_try_frames(sim, 1, 0.05 + (double)random_below(&random, 70) / 100.0), ORR_OK);
}

static void a_resumed_run_equals_an_unbroken_one(void **state) {
    (void)state;
    static File unbroken, resumed;
    uint64_t random = 5;
    for (uint32_t seed = 1; seed <= 8; seed++) {
        orr_sim *whole = start(seed), *part = start(seed);
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            run_frame(whole, seed, frame);
            run_frame(part, seed, frame);
            if (!random_below(&random, 8)) {
                save(part, &resumed);
                orr_sim_destroy(part);
                part = start(0);
                assert_int_equal(orr_sim_resume(part, path), ORR_OK);
                assert_string_equal(test_sim_messages(part), "");
            }
        }
        assert_int_equal(orr_sim_run(whole, 1) | orr_sim_run(part, 1), ORR_OK);
        assert_true(test_sim_get(whole, "Readback.sum") > 0);
        assert_true(test_sim_get(whole, "Readback.sum") == test_sim_get(part, "Readback.sum"));
        save(whole, &unbroken);
        save(part, &resumed);
        assert_int_equal(unbroken.size, resumed.size);
        assert_memory_equal(unbroken.bytes, resumed.bytes, unbroken.size);
        orr_sim_destroy(whole);
        orr_sim_destroy(part);
    }
}

static void any_damage_is_refused(void **state) {
    (void)state;
    static File sound, damaged;
    orr_sim *sim = start(1);
    test_sim_frames(sim, 5);
    save(sim, &sound);
    orr_sim_destroy(sim);
    for (uint64_t trial = 0, random = 9; trial < 60; trial++) {
        damaged = sound;
        // The first bytes and the last are few, but each has its own check.
        size_t size = sound.size;
        uint64_t at = trial % 4 == 0   ? random_below(&random, 24)
                      : trial % 4 == 1 ? size - 1 - random_below(&random, 250)
                                       : random_below(&random, size);
        damaged.bytes[at] = (char)(damaged.bytes[at] ^ (trial % 3 ? 1 << random_below(&random, 8) : 0));
        damaged.size = trial % 3 ? size : trial ? at : size + 1;
        FILE *stream = fopen(path, "wb");
        assert_non_null(stream);
        fwrite(damaged.bytes, 1, damaged.size, stream);
        fclose(stream);
        sim = start(0);
        assert_int_equal(orr_sim_resume(sim, path), ORR_FAILED);
        assert_true(orr_sim_failed(sim));
        assert_contains(test_sim_messages(sim), "cannot resume from");
        orr_sim_destroy(sim);
    }
}

static void arrays_are_read_into_memory(void **state) {
    (void)state;
    orr_checkpoint *checkpoint =
        orr_checkpoint_open(ORRERY_ROOT "/tests/data/stored/settings/format-1-frame-5.ckpt");
    assert_null(orr_checkpoint_error(checkpoint));
    const orr_array *places = orr_checkpoint_array(checkpoint, 3);
    assert_string_equal(places->name, "Places");
    assert_string_equal(places->descr, "'<f4'");
    assert_string_equal(places->shape, "(2, 3)");
    float read[6], in_csv[] = {1, 2, 3, 4, 5, 6};
    assert_false(orr_checkpoint_read(checkpoint, "Places", 0, read, sizeof read - 4));
    assert_contains(orr_checkpoint_error(checkpoint), "has 24 bytes");
    assert_false(orr_checkpoint_read(checkpoint, "Places", 1, read, sizeof read));
    assert_true(orr_checkpoint_read(checkpoint, "Places", 0, read, places->size));
    assert_memory_equal(read, in_csv, sizeof read);
    orr_checkpoint_close(checkpoint);
}

static void a_recording_holds_its_file_until_it_ends(void **state) {
    (void)state;
    orr_sim *sim = start(1);
    orr_recorder *recorder = orr_recorder_create(sim);
    assert_int_equal(
        orr_recorder_add(recorder, &(orr_recording){.format = ORR_FORMAT_CHECKPOINT, .path = path}), ORR_OK);
    assert_int_equal(orr_sim_save_png(sim, 0, path), ORR_FAILED);
    assert_contains(test_sim_messages(sim), "two outputs");
    orr_recorder_destroy(recorder);
    assert_int_equal(orr_sim_save_png(sim, 0, path), ORR_OK);
    orr_sim_destroy(sim);
}

int main(void) {
    close(mkstemp(path));
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_resumed_run_equals_an_unbroken_one),
                                       cmocka_unit_test(any_damage_is_refused),
                                       cmocka_unit_test(arrays_are_read_into_memory),
                                       cmocka_unit_test(a_recording_holds_its_file_until_it_ends)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failures;
}
