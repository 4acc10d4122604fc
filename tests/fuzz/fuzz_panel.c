// The input is what a panel sends. Each half of it is given one frame.
#include "fuzz/harness.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static double now(void *time) {
    return *(double *)time += 0.004;
}

static void require_json(const char *text) {
    json_t *json = json_loads(text, JSON_DECODE_INT_AS_REAL, NULL);
    REQUIRE(json);
    json_decref(json);
}

static void send(orr_panel *panel, const uint8_t *bytes, size_t size) {
    char *commands = strndup((const char *)bytes, size);
    REQUIRE(orr_panel_command(panel, commands));
    free(commands);
    orr_panel_advance(panel);
    require_json(orr_panel_state(panel));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    orr_panel *panel =
        orr_panel_create(&(orr_panel_desc){.gpu = orr_gpu_create(NULL), .now = now, .context = &(double){0}});
    orr_panel_load(panel, orr_sim_open(ORRERY_ROOT "/tests/fuzz/specimen", NULL));
    REQUIRE(orr_panel_advance(panel) == ORR_OK);
    send(panel, bytes, size / 2);
    send(panel, bytes + size / 2, size - size / 2);
    require_json(orr_panel_description(panel));
    if (orr_panel_sim(panel)) {
        harness_exercise(orr_panel_sim(panel));
    }
    orr_panel_destroy(panel);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    return mutate_text(bytes, size, capacity, seed);
}
