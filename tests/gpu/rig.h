// What the tests of the back end build their work from.
#pragma once

#include "gpu/commands.h"
#include "gpu/owner.h"
#include "support/check.h"
#include "support/device.h"

typedef struct Rig {
    Gpu *gpu;
    Heap heap;
    Arena arena;
    GpuOwner owner;
    GpuCommands commands;
} Rig;

int rig_setup(void **state);
// With a device of its own, which uses worker threads on any machine.
int rig_setup_alone(void **state);
int rig_teardown(void **state);

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)

#define RIG_TEST_ALONE(test) cmocka_unit_test_setup_teardown(test, rig_setup_alone, rig_teardown)

// Owns the handle, and fails the test unless it works.
GpuHandle rig_keep(Rig *rig, GpuHandle handle);
GpuHandle rig_buffer(Rig *rig, uint64_t size, uint32_t usage);

// Sets to[0] = to[0] * 3 + from[0] + amount, which comes out differently in any other order.
typedef struct Mixer {
    GpuHandle layout, pipeline, amounts;
} Mixer;

enum { MIXER_AMOUNTS = 8, MIXER_STRIDE = 256 };

// The amounts start as 1, 2, 3...
Mixer mixer_create(Rig *rig);
GpuHandle mixer_group(Rig *rig, const Mixer *mixer, GpuHandle from, GpuHandle to);
void mixer_bind(Rig *rig, const Mixer *mixer, GpuHandle group, uint32_t amount_index);
