#include "engine/parameters/usage.h"

#include "engine/script/names.h"
#include "engine/sim/sim.h"
#include "engine/view/pose.h"

#include <stdlib.h>
#include <string.h>

typedef struct Survey {
    orr_sim *sim;
    LangUsage *usage;
    Map settings; // the pins of objects that the engine reads
    Map uniforms; // one of the resources that share each pin
} Survey;

static void add_function(Survey *survey, LangPin function) {
    lang_usage_add(survey->usage, lang_pinned(survey->sim->vm, function));
}

// A control may name an object within one that the engine reads.
static void add_object(Survey *survey, Map *kind, LangPin pin, void *mark) {
    LangValue object = lang_pinned(survey->sim->vm, pin);
    map_put(kind, &pin, sizeof pin, mark);
    for (size_t i = 0; i < lang_count(object); i++) {
        lang_usage_add(survey->usage, lang_at(object, i).value);
    }
}

static void add_readers(Survey *survey) {
    const Schema *schema = survey->sim->schema;
    add_function(survey, schema->script);
    add_function(survey, schema->init);
    add_function(survey, schema->on_press);
    for (size_t i = 0; i < schema->actions.count; i++) {
        add_function(survey, schema->actions.items[i].function);
    }
    for (size_t i = 0; i < schema->controls.count; i++) {
        add_function(survey, schema->controls.items[i].on_change);
    }
    add_object(survey, &survey->settings, schema->clock, survey);
    for (size_t i = 0; i < schema->canvases.count; i++) {
        add_object(survey, &survey->settings, schema->canvases.items[i].camera, survey);
        add_object(survey, &survey->settings, schema->canvases.items[i].post, survey);
    }
    for (size_t i = 0; i < schema->shaders.count; i++) {
        add_object(survey, &survey->settings, schema->shaders.items[i].object, survey);
    }
    for (size_t i = 0; i < schema->resources.count; i++) {
        Resource *resource = &survey->sim->resources[i];
        add_object(survey, resource->schema->kind == RESOURCE_UNIFORM ? &survey->uniforms : &survey->settings,
                   resource->schema->object, resource);
    }
}

// A longer name that holds this one counts too, which only lets a setting through.
static bool condition_mentions(const orr_sim *sim, const char *name) {
    return sim->loaded_with.condition && strstr(sim->loaded_with.condition, name);
}

static ParameterEffect effect_of(const Survey *survey, const SchemaParameter *parameter) {
    orr_sim *sim = survey->sim;
    const char *key = parameter->key;
    if (parameter->object == sim->clock.time_object && !strcmp(key, "time")) {
        return (ParameterEffect){.audience = AUDIENCE_CLOCK, .is_assigned = true};
    }
    LangValue object = lang_pinned(sim->vm, parameter->object);
    bool is_read = map_get(&survey->settings, &parameter->object, sizeof(LangPin)) ||
                   (parameter->control && parameter->control->on_change) || condition_mentions(sim, key) ||
                   lang_may_read(survey->usage, object, key);
    ParameterEffect effect = {.audience = AUDIENCE_NONE,
                              .is_assigned = lang_stores(survey->usage, object, key)};
    const Resource *first = map_get(&survey->uniforms, &parameter->object, sizeof(LangPin));
    for (const Resource *twin = first; twin; twin = twin->uniform.twin == first ? NULL : twin->uniform.twin) {
        LangValue name = host_value((HostName){.kind = HOST_RESOURCE, .index = twin->schema->index});
        is_read |= lang_may_read(survey->usage, name, key);
        effect.is_assigned |= lang_stores(survey->usage, name, key);
        if (!is_read && shaders_may_read_field(sim, twin->schema, key)) {
            effect.audience = AUDIENCE_SHADERS;
        }
    }
    effect.audience = is_read ? AUDIENCE_ANY : effect.audience;
    return effect;
}

// The uniform that has a field of the same name, as it does when its `obj` is a copy of the parameter's.
static const SchemaParameter *namesake_in_uniform(const Schema *schema, const SchemaParameter *parameter) {
    for (size_t i = 0; !parameter->type && i < schema->parameters.count; i++) {
        const SchemaParameter *other = &schema->parameters.items[i];
        if (other->type && !strcmp(other->key, parameter->key)) {
            return other;
        }
    }
    return NULL;
}

static void mend_unread(orr_sim *sim, const SchemaParameter *parameter) {
    const SchemaParameter *copy = namesake_in_uniform(sim->schema, parameter);
    if (copy) {
        diag_mend(sim_diags(sim), "the uniform `%s` has its own `%s`: give it `obj: %s`, not a copy",
                  copy->owner, copy->key, parameter->owner);
    } else {
        diag_mend(sim_diags(sim), "read it in a shader or the script; what the schema works out as it loads, "
                                  "such as a size, follows only a top-level number");
    }
}

bool effects_check_parameter(orr_sim *sim, const SchemaParameter *parameter) {
    Audience audience =
        sim->effects.parameters ? sim->effects.parameters[parameter->index].audience : AUDIENCE_ANY;
    Span at = parameter_entry(sim, parameter).key_at;
    if (audience == AUDIENCE_CLOCK) {
        diag_error(sim_diags(sim), at, "setting `%s.time` would change nothing: the clock keeps it",
                   parameter->owner);
        diag_mend(sim_diags(sim), "for a time to start from, add a parameter of another name");
    } else if (audience == AUDIENCE_NONE) {
        diag_error(sim_diags(sim), at, "setting `%s.%s` would change nothing: no shader or script reads it",
                   parameter->owner, parameter->key);
        mend_unread(sim, parameter);
    }
    return audience != AUDIENCE_CLOCK && audience != AUDIENCE_NONE;
}

// Takes the first "name=value" off the rest of `set_constants`. False at its end.
static bool take_constant(orr_sim *sim, const char **rest, Setting *constant) {
    if (!**rest) {
        return false;
    }
    size_t length = strcspn(*rest, "=");
    double *value = ARENA_NEW(&sim->scratch, double);
    char *end;
    *value = strtod(*rest + length + 1, &end);
    *constant = (Setting){.name = arena_copy(&sim->scratch, *rest, length), .numbers = value, .count = 1};
    *rest = end + strspn(end, ", ");
    return true;
}

// The schema as it would be with another value for a constant. NULL if it would have errors.
static const Schema *read_with(orr_sim *sim, const LangEntry *constant) {
    Diags *unheard = ARENA_NEW(&sim->scratch, Diags);
    unheard->arena = &sim->scratch;
    LangVm *vm = lang_create(&sim->heap, unheard);
    lang_seed(vm, sim->loaded_with.seed);
    Setting given;
    for (const char *rest = sim->set_constants; take_constant(sim, &rest, &given);) {
        lang_override(vm, given.name, *given.numbers);
    }
    lang_override(vm, constant->key, constant->value.number != 0 ? 2 * constant->value.number : 1);
    return lang_load(vm, sim->source) ? schema_read(&sim->scratch, vm, sim->source, unheard) : NULL;
}

// What else follows the constant, apart from the first values of parameters: for a message, or NULL.
static const char *dependant_of(orr_sim *sim, const LangEntry *constant) {
    const SchemaShader *user = shader_using_constant(sim, constant->key);
    if (user) {
        return arena_format(&sim->scratch, "`%s.wgsl`", user->id);
    }
    const Schema *own = sim->schema, *other = read_with(sim, constant);
    for (size_t i = 0; other && i < own->resources.count && i < other->resources.count; i++) {
        if (own->resources.items[i].size != other->resources.items[i].size) {
            return arena_format(&sim->scratch, "the size of `%s`", own->resources.items[i].name);
        }
    }
    if (!other || !own->shaders.count || !other->shaders.count) {
        return NULL;
    }
    const WgslInterface *before = &own->shaders.items->interface, *after = &other->shaders.items->interface;
    for (size_t i = 0; i < before->constant_count && before->constant_count == after->constant_count; i++) {
        const char *name = before->constants[i].name;
        if (before->constants[i].value != after->constants[i].value && shader_using_constant(sim, name)) {
            return arena_format(&sim->scratch, "the shaders' `%s`", name);
        }
    }
    return NULL;
}

bool effects_check_spelling(orr_sim *sim, const char *name, const SchemaParameter *parameter) {
    ParameterEffect *effect = sim->effects.parameters ? &sim->effects.parameters[parameter->index] : NULL;
    LangEntry constant;
    if (!effect || effect->has_clear_key || !lang_top_level(sim->vm, name, &constant) ||
        constant.value.kind != LANG_NUMBER) {
        return true;
    }
    const char *dependant = dependant_of(sim, &constant);
    effect->has_clear_key = !dependant;
    if (dependant) {
        diag_error(sim_diags(sim), constant.key_at,
                   "`%s` names both the parameter `%s.%s` and this constant, on which %s depends", name,
                   parameter->owner, name, dependant);
        diag_mend(sim_diags(sim), "rename one of them, or use only one; `%s.%s` sets the parameter alone",
                  parameter->owner, name);
    }
    return !dependant;
}

// The reader of the schema looks these up by name.
static bool is_reserved_constant(const char *name) {
    return !strcmp(name, "InitialCameraDistance") || !strcmp(name, "GRID_WIDTH") ||
           !strcmp(name, "GRID_HEIGHT");
}

bool effects_check_constant(orr_sim *sim, const char *name) {
    const Effects *effects = &sim->effects;
    Span own = shader_hiding_constant(sim, name);
    if (own.source) {
        diag_error(sim_diags(sim), own,
                   "setting `%s` would not reach this file, which has a constant of that name", name);
        diag_mend(sim_diags(sim), "remove this declaration, and the schema's `%s` is supplied; or rename it",
                  name);
        return false;
    }
    if (!effects->parameters || lang_file_reads(sim->vm, name) || is_reserved_constant(name) ||
        condition_mentions(sim, name) || shader_using_constant(sim, name)) {
        return true;
    }
    LangEntry entry = {0};
    lang_top_level(sim->vm, name, &entry);
    diag_error(sim_diags(sim), entry.key_at,
               "setting `%s` would change nothing: neither the schema nor a shader uses it", name);
    diag_mend(sim_diags(sim), "use it in place of the number that it stands for");
    return false;
}

static void check_variables(const Survey *survey) {
    orr_sim *sim = survey->sim;
    for (size_t i = 0; i < lang_top_level_count(sim->vm); i++) {
        const char *name = lang_top_level_at(sim->vm, i).key;
        Span at = lang_assignment(survey->usage, name);
        const SchemaShader *shader = at.source ? shader_using_constant(sim, name) : NULL;
        if (shader) {
            diag_error(sim_diags(sim), at,
                       "`%s.wgsl` has `%s` as a constant, and would never see this change", shader->id, name);
            diag_mend(sim_diags(sim),
                      "make it a field of a uniform's object: `state.%s` here, and `Params.%s` there", name,
                      name);
        }
    }
}

static void check_given_constant(orr_sim *sim, const char *name, double value) {
    LangEntry entry = {0};
    if (effects_check_constant(sim, name) && lang_top_level(sim->vm, name, &entry) &&
        !lang_same(entry.value, lang_number(value)) && !lang_file_reads(sim->vm, name)) {
        diag_error(sim_diags(sim), entry.key_at,
                   "setting `%s` would change nothing: the schema assigns to it as it loads", name);
        diag_mend(sim_diags(sim), "give it its value where it is declared, with `const`");
    }
}

static void check_given_constants(orr_sim *sim) {
    Setting given;
    for (const char *rest = sim->set_constants; take_constant(sim, &rest, &given);) {
        check_given_constant(sim, given.name, *given.numbers);
    }
}

static bool is_changed(const orr_sim *sim, const SchemaParameter *parameter) {
    const Choice *choice = &sim->choices[parameter->index];
    return choice->is_made && !numbers_equal(choice->numbers, choice->written);
}

static void check_given_parameters(orr_sim *sim) {
    for (size_t i = 0; i < sim->launch.settings.count; i++) {
        const char *text = sim->launch.settings.items[i];
        Setting setting = {0};
        if (!pose_is_named(sim, text) && setting_parse(sim, text, &setting) && setting.parameter &&
            is_changed(sim, setting.parameter)) {
            ParameterEffect *effect = &sim->effects.parameters[setting.parameter->index];
            effect->is_unseen = effect->audience == AUDIENCE_SHADERS && effect->is_assigned;
            sim->effects.has_unseen |= effect->is_unseen;
            effects_check_spelling(sim, setting.name, setting.parameter);
        }
    }
    for (size_t i = 0; i < sim->schema->parameters.count; i++) {
        if (is_changed(sim, &sim->schema->parameters.items[i])) {
            effects_check_parameter(sim, &sim->schema->parameters.items[i]);
        }
    }
}

// A control whose value the script assigns may be there to show it.
static void warn_of_idle_controls(orr_sim *sim) {
    bool has_only_skeletons = !shaders_use_uniforms(sim);
    for (size_t i = 0; i < sim->schema->parameters.count; i++) {
        const SchemaParameter *parameter = &sim->schema->parameters.items[i];
        const ParameterEffect *effect = &sim->effects.parameters[i];
        if (parameter->control && effect->audience == AUDIENCE_NONE && !effect->is_assigned &&
            !is_changed(sim, parameter) && !(parameter->type && has_only_skeletons)) {
            diag_warning(sim_diags(sim), parameter->control->at,
                         "this control changes nothing: no shader or script reads `%s.%s`", parameter->owner,
                         parameter->key);
            mend_unread(sim, parameter);
        }
    }
}

void effects_survey(orr_sim *sim) {
    const Map empty = {.arena = &sim->scratch};
    Survey survey = {sim, lang_usage(&sim->scratch, sim->vm), empty, empty};
    add_readers(&survey);
    sim->effects.parameters = ARENA_ARRAY(&sim->arena, ParameterEffect, sim->schema->parameters.count);
    for (size_t i = 0; i < sim->schema->parameters.count; i++) {
        sim->effects.parameters[i] = effect_of(&survey, &sim->schema->parameters.items[i]);
    }
    check_given_parameters(sim);
    warn_of_idle_controls(sim);
    // A twin has the same constants, and has been through this.
    if (!sim->loaded_with.will_resume && !sim->twin) {
        check_given_constants(sim);
        check_variables(&survey);
    }
}

bool effects_check_arrival(orr_sim *sim, LangPin object) {
    Effects *effects = &sim->effects;
    // In a live run, the user can see the control spring back.
    effects->has_unseen &= !sim->clock.is_live && !sim->loaded_with.will_resume;
    bool has_others = false;
    for (size_t i = 0; effects->has_unseen && i < sim->schema->parameters.count; i++) {
        const SchemaParameter *parameter = &sim->schema->parameters.items[i];
        ParameterEffect *effect = &effects->parameters[i];
        if (!effect->is_unseen || parameter->object != object) {
            has_others |= effect->is_unseen;
            continue;
        }
        effect->is_unseen = false;
        if (is_changed(sim, parameter) &&
            !numbers_equal(parameter_numbers(&sim->scratch, sim, parameter), sim->choices[i].numbers)) {
            diag_error(sim_diags(sim), parameter_entry(sim, parameter).key_at,
                       "setting `%s.%s` changes nothing: this replaces it before any shader has seen it",
                       parameter->owner, parameter->key);
            diag_mend(sim_diags(sim), "set what the script works it out from, or remove the assignment");
            return false;
        }
    }
    effects->has_unseen = has_others;
    return true;
}
