// A live run's lifetime, its simulations as they replace one another, and their messages.
#include "engine/panel.h"

#include "orrery/controls.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

orr_panel *orr_panel_create(const orr_panel_desc *desc) {
    orr_panel *panel = calloc(1, sizeof *panel);
    if (panel) {
        panel->host = *desc;
        panel->arena.heap = &panel->heap;
        panel->stopwatch.gpu = desc->gpu;
        panel->telemetry.gpu_seconds = -1;
        panel->loop.began = panel->telemetry.counting.began = desc->now(desc->context);
    }
    return panel;
}

static void retire(orr_panel *panel) {
    if (panel->sim && panel->host.retire) {
        panel->host.retire(panel->host.context);
    }
    orr_sim_destroy(panel->sim);
}

void orr_panel_destroy(orr_panel *panel) {
    if (panel) {
        orr_sim_destroy(panel->next);
        retire(panel);
        stopwatch_release(&panel->stopwatch);
        heap_release(&panel->heap);
        free(panel);
    }
}

void orr_panel_load(orr_panel *panel, orr_sim *sim) {
    orr_sim_destroy(panel->next);
    panel->next = sim;
}

orr_sim *orr_panel_sim(const orr_panel *panel) {
    return panel->sim && !panel->sim->failed ? panel->sim : NULL;
}

static void plot_first_label(orr_panel *panel) {
    for (size_t i = 0; i < orr_sim_control_count(panel->sim) && !panel->plot_count; i++) {
        orr_control control = orr_sim_control(panel->sim, i);
        if (control.kind == ORR_CONTROL_LABEL) {
            plots_add(panel, control.name);
        }
    }
}

static void adopt(orr_panel *panel, orr_sim *sim) {
    bool is_first = !panel->sim;
    retire(panel);
    panel->sim = sim;
    sim->stopwatch = &panel->stopwatch;
    panel->description_version++;
    panel->picture_version++;
    panel->loop.affordable = 1;
    plots_relink(panel);
    if (is_first) {
        plot_first_label(panel);
    }
    if (panel->action_after_load) {
        orr_sim_act(sim, panel->action_after_load);
    }
}

void panel_take_next(orr_panel *panel) {
    orr_sim *next = panel->next;
    if (!next) {
        return;
    }
    orr_status status =
        orr_sim_start(next, panel->host.gpu, &(orr_start_desc){.live = true, .replacing = panel->sim});
    if (status == ORR_WAITING) {
        return;
    }
    panel->next = NULL;
    panel->errors[0] = '\0';
    panel_take_messages(panel, next);
    if (status == ORR_OK) {
        adopt(panel, next);
    } else {
        orr_sim_destroy(next);
    }
    panel->action_after_load = NULL;
}

void orr_panel_log(orr_panel *panel, const char *line) {
    snprintf(panel->log[panel->lines_logged++ % PANEL_LOG_LINES], PANEL_LINE_BYTES, "%.*s",
             (int)strcspn(line, "\n"), line);
}

static void pass_on(orr_panel *panel, const orr_message *message, bool is_fatal) {
    if (panel->host.message) {
        panel->host.message(panel->host.context, message);
    }
    if (is_fatal) {
        size_t used = strlen(panel->errors);
        snprintf(panel->errors + used, sizeof panel->errors - used, "%s%s", used ? "\n" : "",
                 message->formatted);
    } else {
        orr_panel_log(panel, message->severity == ORR_PRINT ? message->text : message->formatted);
    }
}

void panel_take_messages(orr_panel *panel, orr_sim *sim) {
    for (const orr_message *message; sim && (message = orr_sim_next_message(sim));) {
        pass_on(panel, message, message->severity == ORR_ERROR && sim->failed);
    }
}

void panel_warn(orr_panel *panel, const char *format, ...) {
    char text[PANEL_LINE_BYTES], formatted[sizeof text + sizeof "warning: \n"];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    snprintf(formatted, sizeof formatted, "warning: %s\n", text);
    pass_on(panel, &(orr_message){.severity = ORR_WARNING, .text = text, .formatted = formatted}, false);
}

uint32_t orr_panel_description_version(const orr_panel *panel) {
    return panel->description_version;
}

uint32_t orr_panel_picture_version(const orr_panel *panel) {
    return panel->picture_version;
}
