#include "gpu/rig.h"

enum { CELLS = 40 };

typedef struct Model {
    Mixer mixer;
    GpuHandle buffers[CELLS], groups[CELLS][CELLS];
    uint32_t values[CELLS], amounts[MIXER_AMOUNTS];
} Model;

static void random_step(Rig *rig, Model *model, uint64_t *seed, uint64_t cells) {
    uint64_t from = random_below(seed, cells), to = (from + 1 + random_below(seed, cells - 1)) % cells;
    uint32_t amount = (uint32_t)random_below(seed, MIXER_AMOUNTS);
    uint64_t choice = random_below(seed, 400);
    if (choice == 0) {
        gpu_cmd_copy_buffer(&rig->commands, model->buffers[from], 0, model->buffers[to], 0, 4);
        model->values[to] = model->values[from];
    } else if (choice == 1) {
        gpu_cmd_clear_buffer(&rig->commands, model->buffers[to]);
        model->values[to] = 0;
    } else if (choice < 8) {
        gpu_cmd_submit(&rig->commands);
        model->amounts[amount] = (uint32_t)random_below(seed, 1000);
        gpu_write_buffer(rig->gpu, model->mixer.amounts, (uint64_t)amount * MIXER_STRIDE,
                         &model->amounts[amount], 4);
    } else {
        GpuHandle *group = &model->groups[from][to];
        *group = *group ? *group : mixer_group(rig, &model->mixer, model->buffers[from], model->buffers[to]);
        mixer_bind(rig, &model->mixer, *group, amount);
        gpu_cmd_dispatch(&rig->commands, 1, 1, 1);
        model->values[to] = model->values[to] * 3 + model->values[from] + model->amounts[amount];
    }
}

// The back end reorders dispatches and encodes on several threads; none of that may show.
static void random_programs_run_as_if_in_order(void **state) {
    Rig *rig = *state;
    Model *model = ARENA_NEW(&rig->arena, Model);
    model->mixer = mixer_create(rig);
    for (uint32_t i = 0; i < MIXER_AMOUNTS; i++) {
        model->amounts[i] = i + 1;
    }
    for (size_t i = 0; i < CELLS; i++) {
        model->buffers[i] = rig_buffer(rig, 4, GPU_BUFFER_STORAGE);
    }
    uint64_t seed = 1;
    for (uint64_t cells = 2; cells <= CELLS; cells += 19) {
        for (int step = 0; step < 2000; step++) {
            random_step(rig, model, &seed, cells);
        }
        gpu_cmd_submit(&rig->commands);
        for (size_t i = 0; i < cells; i++) {
            uint32_t value = 0;
            test_read_buffer(rig->gpu, model->buffers[i], &value, 4);
            assert_int_equal(value, model->values[i]);
        }
    }
}

// The back end encodes the round that it expects while it waits. A wrong guess must leave no trace.
static void rounds_that_repeat_may_change_at_any_time(void **state) {
    Rig *rig = *state;
    Mixer mixer = mixer_create(rig);
    GpuHandle from = rig_buffer(rig, 4, GPU_BUFFER_STORAGE), to = rig_buffer(rig, 4, GPU_BUFFER_STORAGE);
    GpuHandle staging = rig_buffer(rig, 4, GPU_BUFFER_STAGING), group = mixer_group(rig, &mixer, from, to);
    uint64_t seed = 1;
    uint32_t expected = 0;
    for (uint32_t round = 0; round < 300; round++) {
        uint32_t amount = random_below(&seed, 10) ? round % (1 + round / 100) : MIXER_AMOUNTS - 1;
        gpu_write_buffer(rig->gpu, from, 0, &round, 4);
        mixer_bind(rig, &mixer, group, amount);
        gpu_cmd_dispatch(&rig->commands, 1, 1, 1);
        gpu_cmd_copy_buffer(&rig->commands, to, 0, staging, 0, 4);
        gpu_cmd_submit(&rig->commands);
        gpu_read_begin(rig->gpu, staging, 4);
        while (gpu_status(rig->gpu, staging, NULL) == GPU_PENDING) {
            orr_gpu_wait(rig->gpu);
        }
        expected = expected * 3 + round + amount + 1;
        assert_int_equal(*(const uint32_t *)gpu_read_bytes(rig->gpu, staging), expected);
        gpu_read_end(rig->gpu, staging);
    }
}

static void indirect_counts_are_read_in_order(void **state) {
    Rig *rig = *state;
    Mixer mixer = mixer_create(rig);
    GpuHandle zero = rig_buffer(rig, 4, GPU_BUFFER_STORAGE);
    GpuHandle counts = rig_buffer(rig, 12, GPU_BUFFER_STORAGE | GPU_BUFFER_INDIRECT);
    GpuHandle before = rig_buffer(rig, 4, GPU_BUFFER_STORAGE), after = rig_buffer(rig, 4, GPU_BUFFER_STORAGE);
    gpu_write_buffer(rig->gpu, counts, 0, (uint32_t[]){0, 1, 1}, 12);
    // A direct dispatch first holds the indirect one back by a wave, so the write could overtake it.
    mixer_bind(rig, &mixer, mixer_group(rig, &mixer, zero, before), 4);
    gpu_cmd_dispatch(&rig->commands, 1, 1, 1);
    gpu_cmd_dispatch_indirect(&rig->commands, counts, 0);
    mixer_bind(rig, &mixer, mixer_group(rig, &mixer, zero, counts), 0);
    gpu_cmd_dispatch(&rig->commands, 1, 1, 1);
    mixer_bind(rig, &mixer, mixer_group(rig, &mixer, zero, after), 6);
    gpu_cmd_dispatch_indirect(&rig->commands, counts, 0);
    gpu_cmd_submit(&rig->commands);
    uint32_t value = 0;
    test_read_buffer(rig->gpu, before, &value, 4);
    assert_int_equal(value, 5);
    test_read_buffer(rig->gpu, after, &value, 4);
    assert_int_equal(value, 7);
}

static void the_last_copy_to_each_place_arrives(void **state) {
    Rig *rig = *state;
    Mixer mixer = mixer_create(rig);
    GpuHandle zero = rig_buffer(rig, 4, GPU_BUFFER_STORAGE), cell = rig_buffer(rig, 4, GPU_BUFFER_STORAGE);
    GpuHandle staging = rig_buffer(rig, 8, GPU_BUFFER_STAGING), group = mixer_group(rig, &mixer, zero, cell);
    const uint64_t places[] = {0, 4, 0, 0}; // for 1, 4, 13 and 40
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        mixer_bind(rig, &mixer, group, 0);
        gpu_cmd_dispatch(&rig->commands, 1, 1, 1);
        gpu_cmd_copy_buffer(&rig->commands, cell, 0, staging, places[i], 4);
    }
    gpu_cmd_submit(&rig->commands);
    gpu_read_begin(rig->gpu, staging, 8);
    test_gpu_finish(rig->gpu);
    assert_memory_equal(gpu_read_bytes(rig->gpu, staging), ((uint32_t[]){40, 4}), 8);
}

static void repeated_state_is_recorded_once_a_pass(void **state) {
    Rig *rig = *state;
    Mixer mixer = {.pipeline = 1};
    mixer_bind(rig, &mixer, 2, 0);
    size_t once = rig->commands.words.count;
    mixer_bind(rig, &mixer, 2, 0);
    assert_int_equal(rig->commands.words.count, once);
    gpu_cmd_end_pass(&rig->commands);
    mixer_bind(rig, &mixer, 2, 0);
    assert_int_equal(rig->commands.words.count, 2 * once + 1);
}

static void a_pass_can_be_timed(void **state) {
    Rig *rig = *state;
    if (!gpu_limits(rig->gpu)->has_timestamps) {
        skip();
    }
    Mixer mixer = mixer_create(rig);
    GpuHandle timestamps = rig_keep(rig, gpu_create_timestamps(rig->gpu, 2));
    GpuHandle ticks = rig_buffer(rig, 16, GPU_BUFFER_TIMESTAMPS);
    GpuHandle from = rig_buffer(rig, 4, GPU_BUFFER_STORAGE), to = rig_buffer(rig, 4, GPU_BUFFER_STORAGE);
    gpu_cmd_time_next_pass(&rig->commands, timestamps, 0);
    mixer_bind(rig, &mixer, mixer_group(rig, &mixer, from, to), 0);
    gpu_cmd_dispatch(&rig->commands, 1000, 1, 1);
    gpu_cmd_resolve_timestamps(&rig->commands, timestamps, 2, ticks);
    gpu_cmd_submit(&rig->commands);
    uint64_t times[2];
    test_read_buffer(rig->gpu, ticks, times, sizeof times);
    assert_true(times[0] > 0 && times[1] > times[0] && gpu_limits(rig->gpu)->timestamp_ns > 0);
}

static void a_buffer_can_pass_the_default_limit(void **state) {
    Rig *rig = *state;
    uint64_t size = 300 << 20;
    GpuHandle large = rig_buffer(rig, size, GPU_BUFFER_STORAGE), small = rig_buffer(rig, 8, 0);
    gpu_write_buffer(rig->gpu, large, size - 4, &(uint32_t){42}, 4);
    gpu_cmd_copy_buffer(&rig->commands, large, size - 8, small, 0, 8);
    gpu_cmd_submit(&rig->commands);
    uint32_t values[2];
    test_read_buffer(rig->gpu, small, values, sizeof values);
    assert_memory_equal(values, ((uint32_t[]){0, 42}), sizeof values);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(random_programs_run_as_if_in_order),
        RIG_TEST_ALONE(random_programs_run_as_if_in_order),
        RIG_TEST(indirect_counts_are_read_in_order),
        RIG_TEST(repeated_state_is_recorded_once_a_pass),
        RIG_TEST(the_last_copy_to_each_place_arrives),
        RIG_TEST(a_pass_can_be_timed),
        RIG_TEST(rounds_that_repeat_may_change_at_any_time),
        RIG_TEST(a_buffer_can_pass_the_default_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
