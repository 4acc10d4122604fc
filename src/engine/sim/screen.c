#include "engine/sim/screen.h"

#include "engine/sim/sim.h"
#include "engine/view/pose.h"

#include <math.h>
#include <string.h>

static bool holds_preset(orr_sim *sim, const SchemaPreset *preset) {
    bool holds = true;
    for (size_t i = 0; holds && i < preset->values.count; i++) {
        const SchemaPresetValue *value = &preset->values.items[i];
        // Pausing to look at a preset does not leave it.
        holds = clock_is_pause_parameter(sim->schema, value->parameter) ||
                numbers_equal(parameter_numbers(&sim->core.scratch, &sim->parameters, value->parameter),
                              (Numbers){.items = (double *)value->numbers, .count = value->count});
    }
    return holds;
}

const SchemaPreset *screen_preset(orr_sim *sim) {
    const SchemaPreset *best = NULL;
    for (size_t i = 0; i < sim->schema->presets.count; i++) {
        const SchemaPreset *preset = &sim->schema->presets.items[i];
        if ((!best || preset->values.count > best->values.count) && holds_preset(sim, preset)) {
            best = preset;
        }
    }
    return best;
}

// A preset may hold only because it repeats the defaults. Applying it would then call `onChange` functions
// that this run has not called.
static bool was_chosen(const orr_sim *sim, const SchemaPreset *preset) {
    bool chosen = preset && preset->values.count;
    for (size_t i = 0; chosen && i < preset->values.count; i++) {
        chosen = sim->parameters.choices[preset->values.items[i].parameter->index].is_made;
    }
    return chosen;
}

bool screen_shows(const orr_sim *sim, const SchemaParameter *parameter) {
    // People pause in order to copy, and a batch run that starts paused does nothing.
    const Choice *choice = &sim->parameters.choices[parameter->index];
    return ((parameter->control && !choice->is_driven) || choice->is_made) &&
           !clock_is_pause_parameter(sim->schema, parameter);
}

// If the script reads it as well, its value does matter to a run that starts from it.
static bool may_be_driven(const orr_sim *sim, const SchemaParameter *parameter) {
    const ParameterUsage *usage = &sim->parameters.usage[parameter->index];
    return parameter->control && usage->is_assigned && usage->readers == READERS_SHADERS;
}

void screen_before_frame(orr_sim *sim) {
    for (size_t i = 0; i < sim->schema->parameters.count; i++) {
        const SchemaParameter *parameter = &sim->schema->parameters.items[i];
        Numbers now = may_be_driven(sim, parameter)
                          ? parameter_numbers(&sim->core.scratch, &sim->parameters, parameter)
                          : (Numbers){0};
        sim->parameters.choices[i].before_frame.count = 0;
        for (size_t k = 0; k < now.count; k++) {
            LIST_ADD(&sim->core.arena, sim->parameters.choices[i].before_frame, now.items[k]);
        }
    }
}

void screen_after_frame(orr_sim *sim, bool had_events) {
    for (size_t i = 0; i < sim->schema->parameters.count; i++) {
        const SchemaParameter *parameter = &sim->schema->parameters.items[i];
        if (may_be_driven(sim, parameter) &&
            !numbers_equal(parameter_numbers(&sim->core.scratch, &sim->parameters, parameter),
                           sim->parameters.choices[i].before_frame)) {
            sim->parameters.choices[i].is_driven = !had_events;
        }
    }
}

// A control's value is the one that it shows, even if an action put it there. Any other parameter counts as
// it was set, since the script may be using it as a variable. NULL if there is nothing to set.
static const char *describe_parameter(orr_sim *sim, const SchemaParameter *parameter) {
    const Choice *choice = &sim->parameters.choices[parameter->index];
    bool counts_as_shown = parameter->control && !choice->is_driven;
    Numbers numbers = counts_as_shown ? parameter_numbers(&sim->core.scratch, &sim->parameters, parameter)
                                      : choice->numbers;
    if (!numbers.count || (!choice->is_made && numbers_equal(numbers, choice->written))) {
        return NULL;
    }
    Text text = {.arena = &sim->core.scratch};
    text_addf(&text, "%s.%s=", parameter->owner, parameter->key);
    for (size_t i = 0; i < numbers.count; i++) {
        if (!isfinite(numbers.items[i])) {
            return NULL;
        }
        text_add(&text, i ? "," : "");
        text_add_number(&text, numbers.items[i]);
    }
    return text_string(&text);
}

static void add_setting(orr_sim *sim, Settings *settings, const char *setting) {
    if (setting) {
        LIST_ADD(&sim->core.scratch, *settings, setting);
    }
}

Screen screen_describe(orr_sim *sim) {
    const Schema *schema = sim->schema;
    Screen screen = {.seed = sim->compute.builtins.seed};
    for (const char *at = sim->definition.set_constants; *at; at += strspn(at, ", ")) {
        size_t length = strcspn(at, ",");
        add_setting(sim, &screen.constants, arena_copy(&sim->core.scratch, at, length));
        at += length;
    }
    bool *is_in_preset = ARENA_ARRAY(&sim->core.scratch, bool, schema->parameters.count);
    const SchemaPreset *preset = screen_preset(sim);
    if (was_chosen(sim, preset)) {
        screen.preset = preset->name;
        for (size_t i = 0; i < preset->values.count; i++) {
            is_in_preset[preset->values.items[i].parameter->index] = true;
        }
    }
    for (size_t i = 0; i < schema->parameters.count; i++) {
        if (!is_in_preset[i] && screen_shows(sim, &schema->parameters.items[i])) {
            add_setting(sim, &screen.settings, describe_parameter(sim, &schema->parameters.items[i]));
        }
    }
    for (size_t i = 0; i < schema->canvases.count; i++) {
        add_setting(sim, &screen.settings, pose_describe(&sim->views, i));
    }
    return screen;
}

bool screen_set(orr_sim *sim, const char *setting) {
    return pose_is_named(&sim->views, setting) ? pose_set(&sim->views, setting)
                                               : parameters_set_text(&sim->parameters, setting);
}

bool screen_apply(orr_sim *sim, const Screen *screen) {
    bool applied = !screen->preset || parameters_apply_preset(&sim->parameters, screen->preset);
    for (size_t i = 0; i < screen->settings.count; i++) {
        applied &= screen_set(sim, screen->settings.items[i]);
    }
    return applied;
}

bool screen_restore(orr_sim *sim, const Screen *screen) {
    parameters_forget(&sim->parameters);
    views_forget_cameras(&sim->views);
    return events_add(&sim->script.events, (Event){.kind = EVENT_RESET}) && screen_apply(sim, screen);
}

bool screen_restore_cameras(orr_sim *sim, const Screen *screen) {
    views_forget_cameras(&sim->views);
    bool applied = true;
    for (size_t i = 0; i < screen->settings.count; i++) {
        const char *setting = screen->settings.items[i];
        applied &= !pose_is_named(&sim->views, setting) || pose_set(&sim->views, setting);
    }
    return applied;
}
