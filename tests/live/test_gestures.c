// Raw pointer events and keys, against the camera commands that they stand for.
#include "live/host.h"
#include "support/check.h"
#include "support/device.h"

#include <stdlib.h>

// The screen after these commands, and the label that counts presses. The caller frees it.
static char *outcome(Host *host, const char *commands) {
    host_settle(host, "act reset");
    host_settle(host, commands);
    json_t *crumbs = json_incref(json_array_get(host_state_of(host, "values"), 6));
    json_t *both = json_pack("[oO]", crumbs, host_state_of(host, "screen"));
    char *text = json_dumps(both, 0);
    json_decref(both);
    return text;
}

#define AT(verb, id, x, y, buttons) #verb " 1 " #id " " #x " " #y " 200 100 " #buttons " 0\n"

static void gestures_mean_what_the_manual_says(void **state) {
    (void)state;
    static const char *const same[][2] = {
        {AT(down, 0, 50, 50, 1) AT(move, 0, 53, 50, 1) AT(up, 0, 53, 50, 0), "press 1 0.265 0.5"},
        {AT(down, 0, 50, 50, 1) AT(cancel, 0, 50, 50, 0) AT(move, 0, 90, 50, 0), ""},
        {AT(down, 0, -9, 50, 1) AT(up, 0, -9, 50, 0), ""},
        {AT(down, 0, 50, 50, 1) AT(move, 0, 80, 60, 1) AT(up, 0, 80, 60, 0), "orbit 1 30 10"},
        {AT(down, 0, 50, 50, 2) AT(move, 0, 80, 60, 2) AT(up, 0, 80, 60, 0), "pan 1 30 10"},
        {AT(down, 0, 50, 50, 1) "move 1 0 80 60 200 100 1 1", "pan 1 30 10"},
        {AT(down, 0, 50, 50, 1) AT(down, 5, 90, 50, 1) AT(move, 5, 130, 50, 1) AT(up, 5, 130, 50, 0)
             AT(up, 0, 50, 50, 0),
         "pan 1 20 0\nzoom 1 0.5"},
        // A finger whose page was closed does not make the next drag a pinch.
        {AT(down, 5, 90, 50, 1) AT(down, 0, 50, 50, 1) AT(move, 0, 80, 50, 1), "orbit 1 30 0"},
        {"wheel 1 2", "zoom 1 0.81"},
        {"key 1 Left\nkey 1 Shift+Down\nkey 1 +\nkey 1 Enter",
         "orbit 1 -12 0\npan 1 0 12\nzoom 1 0.9\npress 1 0 0"},
    };
    Host *host = host_open(test_gpu(), NULL, NULL);
    char *untouched = outcome(host, "");
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        char *raw = outcome(host, same[i][0]), *meant = outcome(host, same[i][1]);
        assert_string_equal(raw, meant);
        if (*same[i][1]) {
            assert_string_not_equal(raw, untouched);
        }
        free(raw);
        free(meant);
    }
    free(untouched);
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gestures_mean_what_the_manual_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
