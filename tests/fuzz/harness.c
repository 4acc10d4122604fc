#include "fuzz/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void harness_fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: it is not so that %s\n", file, line, condition);
    abort();
}

void harness_take_messages(orr_sim *sim) {
    bool has_error = false;
    for (const orr_message *message; (message = orr_sim_next_message(sim));) {
        has_error |= message->severity == ORR_ERROR;
        REQUIRE(message->formatted[strlen(message->formatted) - 1] == '\n');
        REQUIRE(message->file || !strstr(message->text, "out of memory") || strstr(message->text, "GPU"));
    }
    REQUIRE(has_error || !orr_sim_failed(sim));
}

static void read_picture(orr_sim *sim, size_t canvas) {
    orr_sim_resize(sim, canvas, 40, 30);
    orr_download *download = orr_download_begin(sim, &(orr_download_desc){.canvas = canvas});
    const void *bytes;
    for (size_t size = 1; download && size && orr_download_next(download, &bytes, &size) != ORR_FAILED;) {
    }
    orr_download_end(download);
}

void harness_exercise(orr_sim *sim) {
    orr_sim_run(sim, 2);
    for (size_t i = 0; i < orr_sim_control_count(sim) && i < 8; i++) {
        orr_control control = orr_sim_control(sim, i);
        if (control.kind == ORR_CONTROL_BUTTON) {
            orr_sim_act(sim, control.name);
        } else if (control.kind != ORR_CONTROL_LABEL) {
            orr_sim_set(sim, control.name, &(double){1}, 1);
        }
    }
    orr_sim_press(sim, 0, 0.25, 0.5);
    orr_sim_run(sim, 1);
    for (size_t i = 0; i < orr_sim_canvas_count(sim) && i < 2; i++) {
        read_picture(sim, i);
    }
    if (orr_sim_preset_count(sim)) {
        orr_sim_apply_preset(sim, orr_sim_preset_name(sim, 0));
    } else {
        orr_sim_act(sim, "restart");
    }
    orr_sim_run(sim, 1);
    orr_sim_readback_json(sim);
    orr_sim_parameters_json(sim);
}

orr_sim *harness_specimen(void) {
    orr_sim *sim = orr_sim_open(ORRERY_ROOT "/tests/fuzz/specimen",
                                &(orr_sim_desc){.memory_limit = HARNESS_MEMORY_LIMIT});
    REQUIRE(orr_sim_start(sim, orr_gpu_create(NULL), &(orr_start_desc){.live = true}) == ORR_OK);
    return sim;
}
