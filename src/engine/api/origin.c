// What a result records of the run that made it.
#include "engine/sim/sim.h"
#include "orrery/controls.h"
#include "orrery/gpu.h"
#include "orrery/results.h"

#include <inttypes.h>
#include <string.h>

static void add_member(Text *out, const char *lead, const char *key, const char *value) {
    text_add(out, lead);
    text_add_json_string(out, key);
    text_add(out, ": ");
    text_add_json_string(out, value);
}

// Results are passed around, so they name no folder.
static void add_data_files(orr_sim *sim, Text *out) {
    const char *lead = "";
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        const char *path = sim->resources[i].input.path;
        if (path) {
            const char *slash = strrchr(path, '/');
            add_member(out, lead, sim->resources[i].schema->name, slash ? slash + 1 : path);
            lead = ", ";
        }
    }
}

static orr_status describe(orr_sim *sim, void *context) {
    const char **json = context;
    const orr_gpu_info *device = orr_gpu_describe(sim->gpu);
    Text text = {.arena = &sim->scratch};
    add_member(&text, "{", "version", orr_version());
    add_member(&text, ", ", "simulation", orr_sim_name(sim));
    text_addf(&text, ", \"seed\": %" PRIu32 ", \"frame\": %" PRIu64 ", \"time\": ", sim->builtins.seed,
              sim->frames_in_all);
    text_add_number(&text, clock_time(&sim->clock));
    text_add(&text, ", \"dt\": ");
    text_add_number(&text, sim->clock.step_length);
    add_member(&text, ", \"device\": {", "name", device->name);
    add_member(&text, ", ", "driver", device->driver);
    add_member(&text, ", ", "backend", device->backend);
    add_member(&text, "}, ", "constants", sim->set_constants);
    text_add(&text, ", \"data\": {");
    add_data_files(sim, &text);
    text_addf(&text, "}, \"parameters\": %s}", orr_sim_parameters_json(sim));
    *json = text_string(&text);
    return ORR_OK;
}

const char *orr_sim_origin_json(orr_sim *sim) {
    const char *json = "{}";
    if (sim->stage == STAGE_RUNNING) {
        sim_enter(sim, describe, &json);
    }
    return json;
}
