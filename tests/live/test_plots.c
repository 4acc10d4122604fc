// Plots: every copy of a readback, thinning that keeps peaks, and CSV.
#include "engine/counter.h"
#include "engine/live/plot_history.h"
#include "live/host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define THRICE "script() { for (const i of range(3)) { execute(add); copy(Result, Readback); } },"

// Checks that the table has the totals 1, 2, 3 and so on, three to a step. Returns how many.
static int count_rows(Host *host) {
    static const char heading[] = "time,Readback.total\n";
    char *at = (char *)orr_panel_plot_csv(host->panel, "Readback.total", 0);
    assert_memory_equal(at, heading, strlen(heading));
    int rows = 0;
    for (at += strlen(heading); *at; at++) {
        assert_near(strtod(at, &at), floor(rows / 3.0 + 1) / 60, 1e-9);
        assert_near(strtod(at + 1, &at), ++rows, 0);
    }
    return rows;
}

static void every_copy_is_kept_through_a_reload_until_a_restart(void **state) {
    (void)state;
    Host *host = host_open(test_gpu(), COUNTER("", THRICE), NULL);
    host_settle(host, "plot Readback.total\npace 1024");
    while (host_stats(host).steps < 8000) {
        host_settle(host, "");
    }
    assert_int_equal(count_rows(host), 3 * host_stats(host).steps);
    host_load(host, COUNTER("// edited", THRICE));
    host_settle(host, "pace 2");
    assert_int_equal(count_rows(host), 3 * host_stats(host).steps);
    host_frame(host, 1.0 / 60, "pace 0");
    host_settle(host, "pause\nact restart");
    assert_int_equal(count_rows(host), 3);
    assert_null(orr_panel_plot_csv(host->panel, "Readback.time", 0));
    host_close(host);
}

static void an_array_keeps_its_one_spike(void **state) {
    (void)state;
    static const char schema[] =
        "const schema = { resources: { Bins: { type: 'storage', format: 'vec2f', count: 9000 },"
        "Seen: { type: 'readback', format: 'vec2f', count: 9000 } },"
        "shaders: [{ id: 'spike', threads: 1, bindings: [{ resource: 'Bins', access: 'read_write' }] }],"
        "script() { execute(spike); copy(Bins, Seen); } };";
    static const char shader[] = "@compute @workgroup_size(1) fn main() { Bins[4321].y = -7.0; }";
    Host *host = host_open(test_gpu(), FILES("schema.ts", schema, "spike.wgsl", shader), NULL);
    host_settle(host, "plot Seen");
    assert_contains(orr_panel_state(host->panel), "[4321,0,-7]");
    assert_true(strlen(orr_panel_state(host->panel)) < 20000);
    assert_contains(orr_panel_plot_csv(host->panel, "Seen", 0), "index,Seen.x,Seen.y\n0,0,0\n1,0,0\n");
    host_close(host);
}

static void thinning_keeps_order_ends_peaks_and_gaps(void **state) {
    (void)state;
    uint64_t seed = 3;
    History history;
    assert_true(history_create(&history));
    for (int round = 0; round < 200; round++) {
        size_t lines = 1 + random_below(&seed, PLOT_MAX_LINES), most = 32 + random_below(&seed, 200);
        size_t count = round < 2 ? (size_t)3 * HISTORY_CAPACITY : 2 + random_below(&seed, 3000);
        size_t gap = random_below(&seed, count);
        double lowest = INFINITY, highest = -INFINITY, place = 0;
        history_clear(&history, lines);
        for (size_t i = 0; i < count; i++) {
            // In every fourth round, time stands still.
            place += i && round % 4 != 3 ? (double)random_below(&seed, 3) : 0;
            Sample sample = {.place = place};
            for (size_t line = 0; line < lines; line++) {
                sample.values[line] = i == gap ? NAN : (double)random_below(&seed, 1 << 30);
            }
            lowest = fmin(lowest, sample.values[lines - 1]);
            highest = fmax(highest, sample.values[lines - 1]);
            history_add(&history, sample);
        }
        Sample thinned[232];
        size_t kept = history_thin(&history, 0, most, thinned), lows = 0, highs = 0, gaps = 0;
        assert_true(kept <= most && thinned[0].place == 0 && thinned[kept - 1].place == place);
        for (size_t i = 0; i < kept; i++) {
            assert_true(!i || thinned[i].place >= thinned[i - 1].place);
            lows += thinned[i].values[lines - 1] == lowest;
            highs += thinned[i].values[lines - 1] == highest;
            gaps += isnan(thinned[i].values[0]) != 0;
        }
        assert_true(lows && highs && gaps == 1);
    }
    history_release(&history);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_copy_is_kept_through_a_reload_until_a_restart),
        cmocka_unit_test(an_array_keeps_its_one_spike),
        cmocka_unit_test(thinning_keeps_order_ends_peaks_and_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
