#include "live/host.h"

#include "engine/live/panel.h"
#include "support/check.h"
#include "support/simulation.h"

#include <stdlib.h>
#include <string.h>

orr_stats host_stats(const Host *host) {
    const orr_sim *sim = host->panel ? orr_panel_sim(host->panel) : NULL;
    return sim ? orr_sim_stats(sim) : (orr_stats){0};
}

static double now(void *context) {
    Host *host = context;
    return host->time + host->seconds_per_step * (double)host_stats(host).steps;
}

static bool obey(void *context, const char *command) {
    Host *host = context;
    bool reloads = !strcmp(command, "reload");
    if (reloads) {
        host_load(host, host->files);
    }
    return reloads;
}

void host_load(Host *host, const char *const *files) {
    host->files = files;
    orr_panel_load(host->panel, files ? test_sim_load(files, &host->desc)
                                      : orr_sim_open(ORRERY_ROOT "/tests/live/dish", &host->desc));
}

Host *host_open(orr_gpu *gpu, const char *const *files, const orr_sim_desc *desc) {
    Host *host = calloc(1, sizeof *host);
    host->desc = desc ? *desc : (orr_sim_desc){0};
    host->panel = orr_panel_create(&(orr_panel_desc){
        .gpu = gpu, .now = now, .command = obey, .context = host, .resets_to_settings = true});
    host_load(host, files);
    return host;
}

void host_close(Host *host) {
    orr_panel_destroy(host->panel);
    json_decref(host->state);
    free(host);
}

uint64_t host_frame(Host *host, double seconds, const char *commands) {
    uint64_t before = host_stats(host).steps;
    host->time += seconds;
    assert_true(orr_panel_command(host->panel, commands));
    while (orr_panel_advance(host->panel) == ORR_WAITING) {
        orr_gpu_wait(host->panel->host.gpu);
    }
    return host_stats(host).steps - before;
}

static void await_results(Host *host) {
    while (orr_panel_sim(host->panel) && orr_sim_finish(orr_panel_sim(host->panel)) == ORR_WAITING) {
        orr_gpu_wait(host->panel->host.gpu);
    }
}

void host_settle(Host *host, const char *commands) {
    host_frame(host, 1.0 / 60, commands);
    await_results(host);
    while (host->panel->next) {
        host_frame(host, 1.0 / 60, "");
        await_results(host);
    }
}

json_t *host_state(Host *host) {
    json_decref(host->state);
    host->state = json_loads(orr_panel_state(host->panel), 0, NULL);
    assert_non_null(host->state);
    return host->state;
}

json_t *host_state_of(Host *host, const char *key) {
    return json_object_get(json_object_get(host_state(host), "simulation"), key);
}
