// From files to a checked simulation, with no GPU.
#include "engine/sim/sim.h"
#include "engine/view/pose.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_MEMORY_LIMIT ((size_t)1 << 30)

static bool evaluate_schema(orr_sim *sim, const Setting *constants, size_t count) {
    sim->vm = lang_create(&sim->heap, sim_diags(sim));
    lang_seed(sim->vm, sim->builtins.seed);
    for (size_t i = 0; i < count; i++) {
        lang_override(sim->vm, constants[i].name, constants[i].numbers[0]);
    }
    sim->schema = lang_load(sim->vm, sim->source)
                      ? schema_read(&sim->arena, sim->vm, sim->source, sim_diags(sim))
                      : NULL;
    return sim->schema != NULL;
}

static const char *spell_constants(orr_sim *sim, const Setting *constants, size_t count) {
    Text text = {.arena = &sim->arena};
    for (size_t i = 0; count && i < lang_top_level_count(sim->vm); i++) {
        const char *name = lang_top_level_at(sim->vm, i).key;
        size_t last = count;
        while (last && strcmp(constants[last - 1].name, name) != 0) {
            last--;
        }
        if (last) {
            text_addf(&text, "%s%s=", text.length ? ", " : "", name);
            text_add_number(&text, constants[last - 1].numbers[0]);
        }
    }
    return text_string(&text);
}

// Which settings name constants is known only once the schema has been read, so those take a second reading.
static bool read_schema(orr_sim *sim, const orr_sim_desc *desc) {
    if (!evaluate_schema(sim, NULL, 0)) {
        return false;
    }
    LIST(Setting) constants = {0};
    sim->launch = (Screen){.preset = desc->preset, .seed = desc->seed};
    for (size_t i = 0; i < desc->setting_count; i++) {
        Setting setting = {0};
        bool is_pose = pose_is_named(sim, desc->settings[i]);
        if (!is_pose && !setting_parse(sim, desc->settings[i], &setting)) {
            return false;
        }
        if (is_pose || setting.parameter) {
            LIST_ADD(&sim->arena, sim->launch.settings, desc->settings[i]);
        } else {
            LIST_ADD(&sim->scratch, constants, setting);
        }
    }
    sim->set_constants = spell_constants(sim, constants.items, constants.count);
    return !constants.count || evaluate_schema(sim, constants.items, constants.count);
}

static void keep_desc(orr_sim *sim, const orr_sim_desc *desc) {
    const char **settings = ARENA_ARRAY(&sim->arena, const char *, desc->setting_count);
    for (size_t i = 0; i < desc->setting_count; i++) {
        settings[i] = arena_string(&sim->arena, desc->settings[i]);
    }
    sim->loaded_with = *desc;
    sim->loaded_with.files = (orr_files){0};
    sim->loaded_with.settings = settings;
    sim->loaded_with.preset = desc->preset ? arena_string(&sim->arena, desc->preset) : NULL;
    sim->loaded_with.condition = desc->condition ? arena_string(&sim->arena, desc->condition) : NULL;
}

// The same texts give the same schema, unless constants or random numbers have come into it.
static bool has_same_schema(const orr_sim *sim, const orr_sim *twin) {
    return !strcmp(sim->set_constants, twin->set_constants) &&
           (sim->builtins.seed == twin->loaded_with.seed || !lang_has_drawn(sim->vm, sim->builtins.seed));
}

static orr_status load(orr_sim *sim, void *context) {
    const orr_sim_desc *desc = context;
    keep_desc(sim, desc);
    sources_open(sim);
    sim->source = sources_load_schema(sim);
    if (!sim->source || !read_schema(sim, &sim->loaded_with)) {
        return sim_fail(sim);
    }
    sim->twin = sim->twin && has_same_schema(sim, sim->twin) ? sim->twin : NULL;
    parameters_describe(sim);
    resources_describe(sim);
    views_describe(sim);
    shaders_describe(sim);
    bool sound = script_link(sim);
    if (sound) {
        sim->first_state = (Text){.arena = &sim->arena};
        lang_save(sim->vm, &sim->first_state);
        sound = screen_apply(sim, &sim->launch);
    }
    if (!desc->schema_only) {
        sound &= shaders_translate(sim);
        sound &= inputs_open(sim);
    }
    if (sound && !desc->schema_only) {
        effects_survey(sim);
    }
    if (!sound || sim_diags(sim)->error_count) {
        return sim_fail(sim);
    }
    sim->stage = STAGE_LOADED;
    return ORR_OK;
}

orr_sim *orr_sim_load(const orr_sim_desc *desc) {
    return sim_load_beside(desc, NULL);
}

orr_sim *sim_load_beside(const orr_sim_desc *desc, const orr_sim *twin) {
    orr_sim_desc given = desc ? *desc : (orr_sim_desc){0};
    orr_sim *sim = calloc(1, sizeof *sim);
    if (!sim) {
        if (given.files.close) {
            given.files.close(given.files.context);
        }
        return NULL;
    }
    sim->heap.limit = given.memory_limit ? given.memory_limit : DEFAULT_MEMORY_LIMIT;
    sim->arena = sim->group_arena = sim->scratch = sim->older_scratch = sim->messages.arena =
        (Arena){.heap = &sim->heap};
    sim->messages.diags.arena = &sim->messages.arena;
    sim->sources.files = given.files;
    sim->twin = twin;
    sim->builtins.seed = given.seed;
    sim_enter(sim, load, &given);
    return sim;
}
