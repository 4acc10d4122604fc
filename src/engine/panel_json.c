// The description and the state, as web/panel/protocol.ts declares them.
#include "engine/panel.h"

#include "engine/values.h"
#include "orrery/controls.h"
#include "orrery/gpu.h"

#include <math.h>
#include <string.h>

// Each of these follows an earlier member of its object.
static void add_string(Text *out, const char *key, const char *string) {
    text_addf(out, ",\"%s\":", key);
    text_add_json_string(out, string ? string : "");
}

static void add_number(Text *out, const char *key, double number) {
    text_addf(out, ",\"%s\":", key);
    text_add_number(out, isfinite(number) ? number : 0);
}

static void add_bool(Text *out, const char *key, bool truth) {
    text_addf(out, ",\"%s\":%s", key, truth ? "true" : "false");
}

static void describe_control(orr_sim *sim, size_t index, Text *out) {
    static const char *const kinds[] = {[CONTROL_RANGE] = "range",
                                        [CONTROL_SELECT] = "select",
                                        [CONTROL_CHECKBOX] = "checkbox",
                                        [CONTROL_BUTTON] = "button",
                                        [CONTROL_LABEL] = "label"};
    const SchemaControl *control = &sim->schema->controls.items[index];
    text_addf(out, "%s{\"kind\":\"%s\"", index ? "," : "", kinds[control->kind]);
    add_string(out, "name", orr_sim_control(sim, index).name);
    add_string(out, "label", control->label);
    add_string(out, "folder", control->folder);
    if (control->kind == CONTROL_RANGE) {
        add_number(out, "min", control->min);
        add_number(out, "max", control->max);
        add_number(out, "step", control->step);
        add_number(out, "decimals", control->decimals);
    } else if (control->kind == CONTROL_SELECT) {
        text_add(out, ",\"options\":[");
        for (size_t i = 0; i < control->option_count; i++) {
            text_add(out, i ? ",{\"text\":" : "{\"text\":");
            text_add_json_string(out, control->options[i].text);
            add_number(out, "value", control->options[i].value);
            text_add(out, "}");
        }
        text_add(out, "]");
    }
    text_add(out, "}");
}

static void describe_sim(orr_panel *panel, Text *out) {
    orr_sim *sim = panel->sim;
    const Schema *schema = sim->schema;
    add_string(out, "name", schema->name);
    add_string(out, "description", schema->description);
    add_bool(out, "takesPresses", schema->on_press != 0);
    text_add(out, ",\"controls\":[");
    for (size_t i = 0; i < schema->controls.count; i++) {
        describe_control(sim, i, out);
    }
    text_add(out, "],\"presets\":[");
    for (size_t i = 0; i < schema->presets.count; i++) {
        text_add(out, i ? "," : "");
        text_add_json_string(out, schema->presets.items[i].name);
    }
    text_add(out, "],\"canvases\":[");
    for (size_t i = 0; i < schema->canvases.count; i++) {
        text_addf(out, "%s{\"width\":%u,\"height\":%u", i ? "," : "", sim->views[i].width,
                  sim->views[i].height);
        add_string(out, "id", schema->canvases.items[i].id);
        text_add(out, "}");
    }
    text_add(out, "],\"plottable\":");
    plots_write_names(sim, out);
}

static void describe_device(orr_panel *panel, Text *out) {
    const orr_gpu_info *info = orr_gpu_describe(panel->host.gpu);
    add_string(out, "adapter", info->name);
    add_string(out, "backend", info->backend);
    add_bool(out, "isCpu", info->is_cpu);
}

static void write_value(orr_sim *sim, const SchemaControl *control, Text *out) {
    Numbers numbers =
        control->parameter ? parameter_numbers(&sim->scratch, sim, control->parameter) : (Numbers){0};
    if (control->kind == CONTROL_LABEL) {
        text_add_json_string(out, values_label_text(sim, control));
    } else if (numbers.count && isfinite(numbers.items[0])) {
        text_add_number(out, numbers.items[0]);
    } else {
        text_add(out, "null");
    }
}

static bool holds_preset(orr_sim *sim, const SchemaPreset *preset) {
    bool holds = true;
    for (size_t i = 0; holds && i < preset->values.count; i++) {
        const SchemaPresetValue *value = &preset->values.items[i];
        // Pausing to look at a preset does not leave it.
        if (value->parameter->object == sim->schema->clock && !strcmp(value->parameter->key, "paused")) {
            continue;
        }
        Numbers numbers = parameter_numbers(&sim->scratch, sim, value->parameter);
        holds = numbers.count == value->count;
        for (size_t k = 0; holds && k < value->count; k++) {
            holds = numbers.items[k] == value->numbers[k];
        }
    }
    return holds;
}

// Of the presets whose values all hold, the one that sets most.
static const char *current_preset(orr_sim *sim) {
    const SchemaPreset *best = NULL;
    for (size_t i = 0; i < sim->schema->presets.count; i++) {
        const SchemaPreset *preset = &sim->schema->presets.items[i];
        if ((!best || preset->values.count > best->values.count) && holds_preset(sim, preset)) {
            best = preset;
        }
    }
    return best ? best->name : "";
}

static void state_of_sim(orr_panel *panel, Text *out) {
    orr_sim *sim = panel->sim;
    orr_stats stats = orr_sim_stats(sim);
    add_bool(out, "paused", orr_sim_paused(sim));
    add_bool(out, "failed", sim->failed);
    add_number(out, "step", (double)stats.steps);
    add_number(out, "time", stats.time);
    add_number(out, "bufferBytes", (double)stats.gpu_bytes);
    add_string(out, "preset", current_preset(sim));
    text_add(out, ",\"values\":[");
    for (size_t i = 0; i < sim->schema->controls.count; i++) {
        text_add(out, i ? "," : "");
        write_value(sim, &sim->schema->controls.items[i], out);
    }
    text_add(out, "],\"plots\":");
    plots_write_samples(panel, out);
}

static void state_of_panel(orr_panel *panel, Text *out) {
    const Telemetry *telemetry = &panel->telemetry;
    const Tally *tally = &telemetry->counted;
    add_number(out, "pace", panel->loop.pace);
    add_number(out, "frameSeconds", telemetry->seconds / tally->frames);
    add_number(out, "gpuSeconds", telemetry->gpu_seconds);
    add_number(out, "stepsPerSecond", tally->steps / telemetry->seconds);
    add_number(out, "dispatchesPerFrame", tally->dispatches / tally->frames);
    add_string(out, "errors", panel->errors);
    text_add(out, ",\"log\":[");
    size_t first = panel->lines_logged > PANEL_LOG_LINES ? panel->lines_logged - PANEL_LOG_LINES : 0;
    for (size_t i = first; i < panel->lines_logged; i++) {
        text_add(out, i > first ? "," : "");
        text_add_json_string(out, panel->log[i % PANEL_LOG_LINES]);
    }
    text_add(out, "]");
}

// The simulation's part is made in its own memory, so that each heap runs out under its own guard.
typedef struct Document {
    orr_panel *panel;
    void (*write_own)(orr_panel *panel, Text *out);
    void (*write_sim)(orr_panel *panel, Text *out);
    const char *sim_part, *whole;
} Document;

static orr_status write_sim_part(orr_sim *sim, void *context) {
    Document *document = context;
    Text text = {.arena = &sim->scratch};
    text_addf(&text, "{\"version\":%u", document->panel->description_version);
    document->write_sim(document->panel, &text);
    text_add(&text, "}");
    document->sim_part = text_string(&text);
    return ORR_OK;
}

static void write_whole(void *context) {
    Document *document = context;
    Text text = {.arena = &document->panel->arena};
    text_add(&text, "{\"simulation\":");
    text_add(&text, document->sim_part ? document->sim_part : "null");
    document->write_own(document->panel, &text);
    text_add(&text, "}");
    document->whole = text_string(&text);
}

static const char *write_document(Document document) {
    orr_panel *panel = document.panel;
    arena_release(&panel->arena);
    if (panel->sim) {
        sim_enter(panel->sim, write_sim_part, &document);
    }
    return heap_guard(&panel->heap, write_whole, &document) ? document.whole : NULL;
}

const char *orr_panel_description(orr_panel *panel) {
    return write_document(
        (Document){.panel = panel, .write_own = describe_device, .write_sim = describe_sim});
}

const char *orr_panel_state(orr_panel *panel) {
    return write_document((Document){.panel = panel, .write_own = state_of_panel, .write_sim = state_of_sim});
}
