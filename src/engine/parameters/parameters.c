#include "engine/sim/sim.h"

#include <math.h>
#include <string.h>

// A script can tie a value into a circle, or hold one array within another many times over.
enum { MAX_DEPTH = 8, MAX_PARTS = 1 << 17 };

static bool is_container(LangValue value) {
    return value.kind == LANG_ARRAY || value.kind == LANG_OBJECT;
}

static bool is_modest(LangValue value, int depth, size_t *parts) {
    size_t count = is_container(value) ? lang_count(value) : 0;
    *parts += count;
    bool modest = *parts <= MAX_PARTS && (!count || depth < MAX_DEPTH);
    for (size_t i = 0; modest && i < count; i++) {
        modest = is_modest(lang_at(value, i).value, depth + 1, parts);
    }
    return modest;
}

LangEntry parameter_entry(const orr_sim *sim, const SchemaParameter *parameter) {
    LangEntry entry;
    bool found = lang_find(lang_pinned(sim->vm, parameter->object), parameter->key, &entry);
    return found && is_modest(entry.value, 0, &(size_t){0}) ? entry : (LangEntry){.key = parameter->key};
}

static void gather(Arena *arena, LangValue value, Numbers *numbers) {
    if (value.kind == LANG_NUMBER || value.kind == LANG_BOOL) {
        LIST_ADD(arena, *numbers, value.kind == LANG_BOOL ? value.boolean : value.number);
    }
    for (size_t i = 0; is_container(value) && i < lang_count(value); i++) {
        gather(arena, lang_at(value, i).value, numbers);
    }
}

Numbers parameter_numbers(Arena *arena, const orr_sim *sim, const SchemaParameter *parameter) {
    Numbers numbers = {0};
    gather(arena, parameter_entry(sim, parameter).value, &numbers);
    return numbers;
}

// Returns `value` with its components replaced by the first of `*rest`, which it consumes.
static LangValue scatter(LangVm *vm, LangValue value, Numbers *rest) {
    if (rest->count && (value.kind == LANG_NUMBER || value.kind == LANG_BOOL)) {
        double number = *rest->items++;
        rest->count--;
        return value.kind == LANG_BOOL ? lang_bool(number != 0) : lang_number(number);
    }
    size_t count = is_container(value) ? lang_count(value) : 0;
    for (size_t i = 0; i < count && rest->count; i++) {
        LangEntry entry = lang_at(value, i);
        LangValue replaced = scatter(vm, entry.value, rest);
        if (value.kind == LANG_ARRAY) {
            lang_put_at(vm, value, i, replaced);
        } else {
            lang_put(vm, value, entry.key, replaced);
        }
    }
    return value;
}

void parameters_store(orr_sim *sim, const SchemaParameter *parameter, Numbers numbers) {
    LangValue value = scatter(sim->vm, parameter_entry(sim, parameter).value, &numbers);
    lang_put(sim->vm, lang_pinned(sim->vm, parameter->object), parameter->key, value);
    uniforms_mark_all_stale(sim);
}

void parameters_choose(orr_sim *sim, const SchemaParameter *parameter, Numbers numbers) {
    Choice *choice = &sim->choices[parameter->index];
    choice->is_made = numbers.count != 0;
    choice->numbers.count = 0;
    for (size_t i = 0; i < numbers.count; i++) {
        LIST_ADD(&sim->arena, choice->numbers, numbers.items[i]);
    }
}

void parameters_describe(orr_sim *sim) {
    sim->choices = ARENA_ARRAY(&sim->arena, Choice, sim->schema->parameters.count);
    for (size_t i = 0; i < sim->schema->parameters.count; i++) {
        sim->choices[i].written = parameter_numbers(&sim->arena, sim, &sim->schema->parameters.items[i]);
    }
}

// Whatever reads the parameter's object must still accept it.
static bool is_acceptable(orr_sim *sim, const SchemaParameter *parameter) {
    Diags *diags = sim_diags(sim);
    LangPin object = parameter->object;
    LangEntry entry = parameter_entry(sim, parameter);
    bool accepted = !parameter->type || uniform_accepts(sim, parameter->type, &entry);
    if (object == sim->schema->clock) {
        accepted &= settings_read_clock(sim->vm, object, &(ClockSettings){0}, diags);
    }
    for (size_t i = 0; i < sim->schema->canvases.count; i++) {
        const SchemaCanvas *canvas = &sim->schema->canvases.items[i];
        accepted &=
            object != canvas->camera || settings_read_camera(sim->vm, object, &(CameraSettings){0}, diags);
        accepted &= object != canvas->post || settings_read_post(sim->vm, object, &(PostSettings){0}, diags);
    }
    return accepted;
}

static void warn_if_off_control(orr_sim *sim, const SchemaControl *control, double value) {
    bool is_offered = control->kind != CONTROL_SELECT;
    for (size_t i = 0; i < control->option_count; i++) {
        is_offered |= control->options[i].value == value;
    }
    if (!is_offered) {
        diag_warning(sim_diags(sim), control->at, "`%s` is set to %g, which is not among its options",
                     control->name, value);
    } else if (control->kind == CONTROL_RANGE && (value < control->min || value > control->max)) {
        diag_warning(sim_diags(sim), control->at, "`%s` is set to %g, outside its range of %g to %g",
                     control->name, value, control->min, control->max);
    }
}

static bool check_numbers(orr_sim *sim, const SchemaParameter *parameter, const double *numbers, size_t count,
                          size_t wanted) {
    Span at = parameter_entry(sim, parameter).key_at;
    if (count != wanted) {
        return diag_error(sim_diags(sim), at, "`%s` takes %zu number%s, not %zu", parameter->key, wanted,
                          wanted == 1 ? "" : "s", count);
    }
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i])) {
            return diag_error(sim_diags(sim), at, "`%s` cannot be set to %g", parameter->key, numbers[i]);
        }
    }
    return true;
}

static Event change_event(const SchemaParameter *parameter) {
    return (Event){
        .kind = EVENT_CHANGE, .function = parameter->control->on_change, .parameter = parameter->index};
}

static bool follow_control(orr_sim *sim, const SchemaParameter *parameter) {
    const SchemaControl *control = parameter->control;
    // A start or restart that is still to come announces every choice.
    if (!control || sim->stage != STAGE_RUNNING || sim->events.restart_is_due) {
        return true;
    }
    return (!control->on_change || events_add(sim, change_event(parameter))) &&
           (!control->rewinds || events_add(sim, (Event){.kind = EVENT_REWIND}));
}

// Going back to the schema's own value asks for nothing new.
static bool may_change(orr_sim *sim, const SchemaParameter *parameter, Numbers given) {
    return numbers_equal(given, sim->choices[parameter->index].written) ||
           effects_check_parameter(sim, parameter);
}

bool parameters_set(orr_sim *sim, const SchemaParameter *parameter, const double *numbers, size_t count) {
    Numbers before = parameter_numbers(&sim->scratch, sim, parameter);
    if (!check_numbers(sim, parameter, numbers, count, before.count)) {
        return false;
    }
    Numbers given = {.items = (double *)numbers, .count = count};
    if (!may_change(sim, parameter, given)) {
        return false;
    }
    parameters_store(sim, parameter, given);
    if (!is_acceptable(sim, parameter)) {
        parameters_store(sim, parameter, before);
        return false;
    }
    bool changed = before.items && memcmp(numbers, before.items, count * sizeof *numbers) != 0;
    parameters_choose(sim, parameter, given);
    if (parameter->control && count == 1) {
        warn_if_off_control(sim, parameter->control, numbers[0]);
    }
    return !changed || follow_control(sim, parameter);
}

bool parameters_apply_preset(orr_sim *sim, const char *name) {
    const SchemaPreset *preset = schema_find_preset(sim->schema, name, sim->schema->at, sim_diags(sim));
    bool applied = preset != NULL;
    for (size_t i = 0; applied && i < preset->values.count; i++) {
        const SchemaPresetValue *value = &preset->values.items[i];
        applied = may_change(sim, value->parameter,
                             (Numbers){.items = (double *)value->numbers, .count = value->count});
    }
    applied = applied && (sim->stage != STAGE_RUNNING || events_add(sim, (Event){.kind = EVENT_RESTART}));
    for (size_t i = 0; applied && i < preset->values.count; i++) {
        const SchemaPresetValue *value = &preset->values.items[i];
        applied = parameters_set(sim, value->parameter, value->numbers, value->count);
    }
    return applied;
}

void parameters_reapply(orr_sim *sim) {
    for (size_t i = 0; i < sim->schema->parameters.count; i++) {
        if (sim->choices[i].is_made) {
            parameters_store(sim, &sim->schema->parameters.items[i], sim->choices[i].numbers);
        }
    }
}

void parameters_announce(orr_sim *sim) {
    for (size_t i = sim->schema->parameters.count; i-- > 0;) {
        const SchemaParameter *parameter = &sim->schema->parameters.items[i];
        if (sim->choices[i].is_made && parameter->control && parameter->control->on_change) {
            events_add_first(sim, change_event(parameter));
        }
    }
}

void parameters_forget(orr_sim *sim) {
    for (size_t i = 0; i < sim->schema->parameters.count; i++) {
        sim->choices[i].is_made = false;
    }
}
