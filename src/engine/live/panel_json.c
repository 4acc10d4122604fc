// What a panel is told: the description and the state, as web/panel/protocol.ts declares them, and plots'
// tables.
#include "engine/live/panel.h"

#include "engine/api/values.h"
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

static void add_settings(Text *out, const char *key, Settings settings) {
    text_addf(out, ",\"%s\":[", key);
    for (size_t i = 0; i < settings.count; i++) {
        text_add(out, i ? "," : "");
        text_add_json_string(out, settings.items[i]);
    }
    text_add(out, "]");
}

// The data files that the host gave in place of the schema's, as "resource=path".
static Settings list_loads(orr_sim *sim) {
    Settings loads = {0};
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        const Resource *resource = &sim->resources[i];
        if (resource->input.path && !resource->input.at.source) {
            LIST_ADD(&sim->scratch, loads,
                     arena_format(&sim->scratch, "%s=%s", resource->schema->name, resource->input.path));
        }
    }
    return loads;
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
    add_settings(out, "loads", list_loads(sim));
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

static void add_screen(orr_sim *sim, Text *out) {
    Screen screen = screen_describe(sim);
    text_add(out, ",\"screen\":{\"preset\":");
    if (screen.preset) {
        text_add_json_string(out, screen.preset);
    } else {
        text_add(out, "null");
    }
    add_number(out, "seed", screen.seed);
    add_settings(out, "constants", screen.constants);
    add_settings(out, "settings", screen.settings);
    text_add(out, "},\"presetValues\":{");
    for (size_t i = 0, count = 0; i < sim->schema->parameters.count; i++) {
        const SchemaParameter *parameter = &sim->schema->parameters.items[i];
        if (screen_shows(sim, parameter)) {
            text_add(out, count++ ? "," : "");
            text_add_json_string(out, arena_format(&sim->scratch, "%s.%s", parameter->owner, parameter->key));
            text_add(out, ":");
            values_write_parameter(sim, parameter, out);
        }
    }
    text_add(out, "}");
}

static void state_of_sim(orr_panel *panel, Text *out) {
    orr_sim *sim = panel->sim;
    orr_stats stats = orr_sim_stats(sim);
    add_bool(out, "paused", orr_sim_paused(sim));
    add_bool(out, "failed", sim->failed);
    add_number(out, "step", (double)stats.steps);
    add_number(out, "time", stats.time);
    add_number(out, "bufferBytes", (double)stats.gpu_bytes);
    const SchemaPreset *preset = screen_preset(sim);
    add_string(out, "preset", preset ? preset->name : "");
    add_screen(sim, out);
    text_add(out, ",\"values\":[");
    for (size_t i = 0; i < sim->schema->controls.count; i++) {
        text_add(out, i ? "," : "");
        write_value(sim, &sim->schema->controls.items[i], out);
    }
    text_add(out, "],\"plots\":");
    plots_write_samples(&panel->plots, out);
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
    text_addf(out, ",\"notice\":{\"serial\":%u", panel->notice.serial);
    add_string(out, "text", panel->notice.text);
    add_string(out, "verb", panel->notice.verb);
    add_bool(out, "isProblem", panel->notice.is_problem);
    text_add(out, "},\"log\":[");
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

typedef struct Table {
    orr_panel *panel;
    const char *name;
    size_t most_rows;
    const char *csv;
} Table;

static orr_status write_table(orr_sim *sim, void *context) {
    Table *table = context;
    Text text = {.arena = &sim->scratch};
    if (plots_write_csv(&table->panel->plots, table->name, table->most_rows, &text)) {
        table->csv = text_string(&text);
    }
    return ORR_OK;
}

const char *orr_panel_plot_csv(orr_panel *panel, const char *name, size_t most_rows) {
    Table table = {.panel = panel, .name = name, .most_rows = most_rows};
    if (panel->sim) {
        sim_enter(panel->sim, write_table, &table);
    }
    return table.csv;
}
