// The parts of readbacks that are being plotted, and their samples.
#include "engine/panel.h"

#include "engine/values.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NAMES = 256, MAX_POINTS_ALONG = 512 };

static Plot *find(orr_panel *panel, const char *name) {
    for (size_t i = 0; i < panel->plot_count; i++) {
        if (!strcmp(panel->plots[i].name, name)) {
            return &panel->plots[i];
        }
    }
    return NULL;
}

static orr_status link_new(orr_sim *sim, void *context) {
    Plot *plot = context;
    return status_of(schema_find_field(sim->schema, plot->name, &plot->field, (Span){0}, sim_diags(sim)));
}

static orr_status link_again(orr_sim *sim, void *context) {
    Plot *plot = context;
    plot->arrived = plot->sample_count = 0;
    return status_of(schema_find_field(sim->schema, plot->name, &plot->field, (Span){0}, NULL));
}

void plots_add(orr_panel *panel, const char *name) {
    if (find(panel, name)) {
        return;
    }
    if (panel->plot_count == PANEL_MAX_PLOTS) {
        panel_warn(panel, "there can be at most %d plots", PANEL_MAX_PLOTS);
        return;
    }
    Plot *plot = &panel->plots[panel->plot_count];
    *plot = (Plot){0};
    snprintf(plot->name, sizeof plot->name, "%s", name);
    panel->plot_count += sim_enter_loaded(panel->sim, link_new, plot) == ORR_OK;
}

static void drop(orr_panel *panel, Plot *plot) {
    memmove(plot, plot + 1, (size_t)(panel->plots + --panel->plot_count - plot) * sizeof *plot);
}

void plots_remove(orr_panel *panel, const char *name) {
    Plot *plot = find(panel, name);
    if (plot) {
        drop(panel, plot);
    }
}

void plots_relink(orr_panel *panel) {
    for (size_t i = panel->plot_count; i-- > 0;) {
        if (sim_enter_loaded(panel->sim, link_again, &panel->plots[i]) != ORR_OK) {
            drop(panel, &panel->plots[i]);
        }
    }
}

static const Readback *readback_of(const orr_sim *sim, const Plot *plot) {
    return &sim->resources[plot->field.resource->index].readback;
}

static bool runs_along(const Plot *plot) {
    return plot->field.type->kind == WGSL_ARRAY;
}

static Sample read_sample(orr_sim *sim, Plot *plot, const SchemaField *field, double time) {
    Numbers numbers = values_of_field(sim, field);
    Sample sample = {.time = time};
    plot->line_count = numbers.count < PLOT_MAX_LINES ? numbers.count : PLOT_MAX_LINES;
    memcpy(sample.values, numbers.items, plot->line_count * sizeof(double));
    return sample;
}

static orr_status sample(orr_sim *sim, void *context) {
    Plot *plot = context;
    plot->arrived = readback_of(sim, plot)->arrived;
    // Nobody has asked for these, and a page that opens later should not begin with a leap from long ago.
    plot->sample_count = plot->sample_count == PLOT_MAX_SAMPLES ? 0 : plot->sample_count;
    plot->samples[plot->sample_count] = read_sample(sim, plot, &plot->field, readback_of(sim, plot)->time);
    plot->sample_count++;
    return ORR_OK;
}

void plots_sample(orr_panel *panel) {
    for (Plot *plot = panel->plots; plot < panel->plots + panel->plot_count; plot++) {
        const Readback *readback = readback_of(panel->sim, plot);
        if (!runs_along(plot) && readback->has_value && readback->arrived != plot->arrived) {
            sim_enter_running(panel->sim, sample, plot);
        }
    }
}

static void write_sample(Text *out, const Plot *plot, const Sample *sample, bool is_first) {
    text_addf(out, "%s[%.10g", is_first ? "" : ",", sample->time);
    for (size_t i = 0; i < plot->line_count; i++) {
        text_addf(out, isfinite(sample->values[i]) ? ",%.10g" : ",null", sample->values[i]);
    }
    text_add(out, "]");
}

static void write_along(orr_sim *sim, Plot *plot, Text *out) {
    const WgslType *array = plot->field.type;
    uint64_t stride = (array->count + MAX_POINTS_ALONG - 1) / MAX_POINTS_ALONG;
    for (uint64_t i = 0; i < array->count && readback_of(sim, plot)->has_value; i += stride) {
        SchemaField element = {plot->field.resource, array->element, plot->field.offset + i * array->stride};
        Sample sample = read_sample(sim, plot, &element, (double)i);
        write_sample(out, plot, &sample, !i);
    }
}

static void write_line_names(const Plot *plot, Text *out) {
    const WgslType *type = runs_along(plot) ? plot->field.type->element : plot->field.type;
    bool is_flat_struct = type->kind == WGSL_STRUCT;
    for (size_t i = 0; is_flat_struct && i < type->count && i < plot->line_count; i++) {
        const WgslType *member = type->members[i].type;
        is_flat_struct = member->kind <= WGSL_F16 || member->kind == WGSL_ATOMIC;
    }
    for (size_t i = 0; i < plot->line_count; i++) {
        char letter[] = {(type->kind == WGSL_VECTOR ? "xyzw" : "0123")[i], '\0'};
        text_add(out, i ? "," : "");
        text_add_json_string(out, is_flat_struct ? type->members[i].name : letter);
    }
}

void plots_write_samples(orr_panel *panel, Text *out) {
    text_add(out, "[");
    for (Plot *plot = panel->plots; plot < panel->plots + panel->plot_count; plot++) {
        text_add(out, plot == panel->plots ? "{\"name\":" : ",{\"name\":");
        text_add_json_string(out, plot->name);
        text_addf(out, ",\"along\":%s,\"samples\":[", runs_along(plot) ? "true" : "false");
        if (runs_along(plot)) {
            write_along(panel->sim, plot, out);
        }
        for (size_t i = 0; i < plot->sample_count; i++) {
            write_sample(out, plot, &plot->samples[i], !i);
        }
        plot->sample_count = 0;
        text_add(out, "],\"lines\":[");
        write_line_names(plot, out);
        text_add(out, "]}");
    }
    text_add(out, "]");
}

static void write_names(Text *out, const char *name, const WgslType *type, size_t *count) {
    if (type->kind != WGSL_STRUCT) {
        text_add(out, (*count)++ ? "," : "");
        text_add_json_string(out, name);
    }
    for (size_t i = 0; type->kind == WGSL_STRUCT && i < type->count && *count < MAX_NAMES; i++) {
        const WgslMember *member = &type->members[i];
        write_names(out, arena_format(out->arena, "%s.%s", name, member->name), member->type, count);
    }
}

void plots_write_names(orr_sim *sim, Text *out) {
    size_t count = 0;
    text_add(out, "[");
    for (size_t i = 0; i < sim->readbacks.count && count < MAX_NAMES; i++) {
        const SchemaResource *readback = sim->readbacks.items[i]->schema;
        write_names(out, readback->name, readback->type, &count);
    }
    text_add(out, "]");
}
