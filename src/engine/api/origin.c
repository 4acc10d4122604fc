// What a result records of the run that made it.
#include "base/json_writer.h"
#include "engine/sim/sim.h"
#include "orrery/controls.h"
#include "orrery/gpu.h"
#include "orrery/results.h"

#include <string.h>

// Results are passed around, so they name no folder.
static void add_data_files(orr_sim *sim, JsonWriter *json) {
    json_begin_object(json, "data");
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        const char *path = sim->compute.resources[i].input.path;
        if (path) {
            const char *slash = strrchr(path, '/');
            json_write_string(json, sim->compute.resources[i].schema->name, slash ? slash + 1 : path);
        }
    }
    json_end_object(json);
}

static orr_status describe(orr_sim *sim, void *context) {
    const char **result = context;
    const orr_gpu_info *device = orr_gpu_describe(sim->compute.gpu);
    JsonWriter json = {.text.arena = &sim->core.scratch};
    json_begin_object(&json, NULL);
    json_write_string(&json, "version", orr_version());
    json_write_string(&json, "simulation", orr_sim_name(sim));
    json_write_whole(&json, "seed", sim->compute.builtins.seed);
    json_write_whole(&json, "frame", sim->script.clock.all_frames);
    json_write_number(&json, "time", clock_time(&sim->script.clock));
    json_write_number(&json, "dt", sim->script.clock.step_length);
    json_begin_object(&json, "device");
    json_write_string(&json, "name", device->name);
    json_write_string(&json, "driver", device->driver);
    json_write_string(&json, "backend", device->backend);
    json_end_object(&json);
    json_write_string(&json, "constants", sim->definition.set_constants);
    add_data_files(sim, &json);
    json_write_verbatim(&json, "parameters", "%s", orr_sim_parameters_json(sim));
    json_end_object(&json);
    *result = text_string(&json.text);
    return ORR_OK;
}

const char *orr_sim_origin_json(orr_sim *sim) {
    const char *json = "{}";
    if (sim->core.lifecycle == LIFECYCLE_RUNNING) {
        sim_enter(sim, describe, &json);
    }
    return json;
}
