// A simulation that tests vary: each dispatch of `add` adds `amount` to a total and notes what it saw.
#pragma once

#include "support/check.h"
#include "support/device.h"
#include "support/simulation.h"

#define COUNTER_SCHEMA(top_level, resources, keys)                                                           \
    "const state = { amount: 1, time: 0, mode: 0 };\n" top_level "\n"                                        \
    "const schema = {\n"                                                                                     \
    "  structs: `struct Tally { total: f32, time: f32, step: u32, dice: u32 }`,\n"                           \
    "  resources: { Params: { type: 'uniform', obj: state }, Result: { type: 'storage', format: 'Tally' "    \
    "},\n"                                                                                                   \
    "    Readback: { type: 'readback', format: 'Tally' }, " resources " },\n"                                \
    "  shaders: [{ id: 'add', workgroupSize: 1, workgroupCount: 1,\n"                                        \
    "    bindings: [{ resource: 'Params' }, { resource: 'Result', access: 'read_write' }] }],\n" keys "\n};"

#define COUNTER_SHADER(extra)                                                                                \
    "@compute @workgroup_size(1) fn main() {\n"                                                              \
    "  Result.total += Params.amount; Result.time = Params.time; Result.step = orrery.step;\n"               \
    "  Result.dice = Result.dice * 31u + random_u32(); _ = Params.mode;\n" extra "\n}"

#define COUNTER(top_level, keys)                                                                             \
    FILES("schema.ts", COUNTER_SCHEMA(top_level, "", keys), "add.wgsl", COUNTER_SHADER(""))

#define ADD_AND_COPY "script() { execute(add); copy(Result, Readback); },"

#define assert_value(sim, name, expected) assert_near(test_sim_get(sim, name), expected, 1e-6)
