#include "engine/sim/sim.h"
#include "support/check.h"
#include "support/device.h"
#include "support/simulation.h"
#include "sweep/items.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Item range(const char *text) {
    Item item;
    assert_null(item_read(&text, &item));
    return item;
}

static void assert_values(const char *text, const double *values, size_t count) {
    Item item = range(text);
    assert_int_equal(item.count, count);
    for (size_t i = 0; i < count; i++) {
        double value = item_value(&item, i);
        assert_memory_equal(&value, &values[i], sizeof value);
    }
}

#define ASSERT_VALUES(text, ...)                                                                             \
    assert_values(text, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static void ranges_hold_what_one_would_type(void **state) {
    (void)state;
    ASSERT_VALUES("-0.3:0.3:0.1", -0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3);
    ASSERT_VALUES("1:0:-0.4", 1, 0.6, 0.2);
    ASSERT_VALUES("3:3", 3);
    ASSERT_VALUES("4294967294:4294967295", 4294967294, 4294967295);
    ASSERT_VALUES("1e-9:2e-9:lin6", 1e-9, 1.2e-9, 1.4e-9, 1.6e-9, 1.8e-9, 2e-9);
    ASSERT_VALUES("1e30:3e30:1e30", 1e30, 2e30, 3e30);
    ASSERT_VALUES("1e-6:1:log4", 1e-6, 1e-4, 1e-2, 1);
    ASSERT_VALUES("-1024:-64:log5", -1024, -512, -256, -128, -64);
}

static void random_decimal_ranges_are_exact(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 500; trial++) {
        long first = (long)random_below(&seed, 1000000) - 500000, step = (long)random_below(&seed, 1000) + 1;
        int steps = (int)random_below(&seed, 16) + 1, exponent = (int)random_below(&seed, 64) - 40;
        char text[96];
        snprintf(text, sizeof text, "%lde%d:%lde%d:%lde%d", first, exponent, first + steps * step, exponent,
                 step, exponent);
        Item item = range(text);
        assert_int_equal(item.count, steps + 1);
        for (int i = 0; i <= steps; i++) {
            snprintf(text, sizeof text, "%lde%d", first + i * step, exponent);
            assert_true(item_value(&item, (uint64_t)i) == strtod(text, NULL));
        }
    }
}

static void malformed_values_are_refused(void **state) {
    (void)state;
    static const char *const texts[] = {"",
                                        "1,,2",
                                        "1,",
                                        "[1,2",
                                        "[1]2",
                                        "1:",
                                        "2:1",
                                        "0:1:0",
                                        "1:2:3:4",
                                        "0:1:lin1",
                                        "0:1:log3",
                                        "-1:1:log3",
                                        "0:1e300",
                                        "0:inf:1",
                                        "0:1:1e-300",
                                        "1:2:lin2.5",
                                        "1e-300:1e300:lin3",
                                        "1:600000,1:600000"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (!orr_sweep_check_values(texts[i])) {
            fail_msg("accepted `%s`", texts[i]);
        }
    }
}

// A size that comes from the GPU takes a second pipeline, which is compiled only once the script asks for it.
static const char schema[] =
    "const GAIN = 1; const state = { rate: 1 };\n"
    "const schema = { resources: { Params: { type: 'uniform', obj: state }, Sum: { type: 'storage', format: "
    "'f32' },\n"
    "    Counts: { type: 'storage', format: 'u32', count: 3 }, Out: { type: 'readback', format: 'f32' } },\n"
    "  shaders: [{ id: 'add', threads: 1, bindings: [{ resource: 'Params' }, { resource: 'Sum', access: "
    "'read_write' }] }],\n"
    "  script: () => { execute(add); execute(add, { workgroupCount: 'Counts' }); copy(Sum, Out); } };";
static const char add[] = "@compute @workgroup_size(1) fn main() { Sum += Params.rate * GAIN; }";

static void a_host_runs_a_sweep_with_one_compilation_for_each_constant(void **state) {
    (void)state;
    orr_sim *model = test_sim_load(FILES("schema.ts", schema, "add.wgsl", add), NULL);
    const char *vary[] = {"rate=1:3", "GAIN=10,100"};
    orr_sweep *sweep = orr_sweep_create(model, &(orr_sweep_desc){.vary = vary, .vary_count = 2});
    assert_int_equal(orr_sweep_count(sweep), 6);
    assert_memory_equal(orr_sweep_header(sweep), "rate,GAIN,Out,", 14);
    static const char *const rows[] = {"1,10,20,",   "1,100,200,", "2,10,40,",
                                       "2,100,400,", "3,10,60,",   "3,100,600,"};
    orr_sim *earlier = NULL;
    int compilations = 0;
    for (uint64_t turn = 0; turn < 6; turn++) {
        uint64_t run = orr_sweep_run_at(sweep, turn), recognised = 0;
        orr_sim *sim = orr_sweep_load(sweep, run);
        assert_int_equal(test_sim_try_start(sim, &(orr_start_desc){.reusing = earlier}), ORR_OK);
        test_sim_frames(sim, 2);
        compilations += !earlier || sim->compute.shaders->plain.pipelines[0] !=
                                        earlier->compute.shaders->plain.pipelines[0];
        compilations += !earlier || sim->compute.shaders->folded.pipelines[0] !=
                                        earlier->compute.shaders->folded.pipelines[0];
        const char *row = orr_sweep_row(sweep, &(orr_sweep_result){.run = run, .sim = sim, .frames = 2});
        assert_memory_equal(row, rows[run], strlen(rows[run]));
        assert_int_equal(orr_sweep_recognise(sweep, row, &recognised), ORR_ROW_OK);
        assert_int_equal(recognised, run);
        orr_sim_destroy(earlier);
        earlier = sim;
    }
    assert_int_equal(compilations, 4);
    orr_sim_destroy(earlier);
    orr_sim_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_hold_what_one_would_type),
        cmocka_unit_test(random_decimal_ranges_are_exact),
        cmocka_unit_test(malformed_values_are_refused),
        cmocka_unit_test(a_host_runs_a_sweep_with_one_compilation_for_each_constant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
