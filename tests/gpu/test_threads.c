// Keeps the workers and the caller busy with the same state at once, so that ThreadSanitizer has races to
// find.
#include "gpu/rig.h"

#include <string.h>

enum { ROUNDS = 1000, ROUNDS_BETWEEN_LOOKS = 7 };

// Returns whether there was one.
static bool take_whole_fault(Gpu *gpu) {
    const char *fault = gpu_take_fault(gpu);
    if (fault && !strstr(fault, "no pipeline")) {
        assert_string_equal(fault, "a write does not fit its buffer");
    }
    return fault != NULL;
}

// A bad list is refused by the worker that encodes it, and a bad write by the caller.
static void faults_on_every_thread_leave_the_good_work_in_order(void **state) {
    Rig *rig = *state;
    Mixer mixer = mixer_create(rig);
    GpuHandle zero = rig_buffer(rig, 4, GPU_BUFFER_STORAGE), total = rig_buffer(rig, 4, GPU_BUFFER_STORAGE);
    GpuHandle group = mixer_group(rig, &mixer, zero, total);
    uint32_t expected = 0;
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        gpu_write_buffer(rig->gpu, mixer.amounts, 0, &round, sizeof round);
        mixer_bind(rig, &mixer, group, 0);
        gpu_cmd_dispatch(&rig->commands, 1, 1, 1);
        gpu_cmd_submit(&rig->commands);
        expected = expected * 3 + round;

        gpu_cmd_dispatch(&rig->commands, 1, 1, 1);
        gpu_cmd_submit(&rig->commands);
        gpu_write_buffer(rig->gpu, total, 4, "word", 4);
        if (round % ROUNDS_BETWEEN_LOOKS == 0) {
            assert_true(take_whole_fault(rig->gpu));
        }
    }
    while (gpu_in_flight(rig->gpu) > 0) {
        orr_gpu_wait(rig->gpu);
    }
    take_whole_fault(rig->gpu);
    uint32_t value = 0;
    test_read_buffer(rig->gpu, total, &value, sizeof value);
    assert_int_equal(value, expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST_ALONE(faults_on_every_thread_leave_the_good_work_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
