// Settings as people type them: "name=value".
#include "engine/sim/sim.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool parse_word(const SchemaControl *control, const char *text, double *number) {
    for (size_t i = 0; control && i < control->option_count; i++) {
        if (!strcmp(control->options[i].text, text)) {
            *number = control->options[i].value;
            return true;
        }
    }
    *number = !strcmp(text, "true");
    return *number != 0 || !strcmp(text, "false");
}

bool numbers_equal(Numbers a, Numbers b) {
    return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof *a.items));
}

bool setting_parse_numbers(Arena *arena, const char *text, Numbers *numbers) {
    for (char *end;; text = end + 1) {
        double number = strtod(text, &end);
        if (end == text || !isfinite(number)) {
            return false;
        }
        LIST_ADD(arena, *numbers, number);
        end += strspn(end, " ");
        if (*end != ',') {
            return !*end;
        }
    }
}

static bool names_constant(orr_sim *sim, const char *name) {
    LangEntry entry;
    return sim->stage == STAGE_LOADING && lang_top_level(sim->vm, name, &entry) &&
           entry.value.kind == LANG_NUMBER;
}

bool setting_parse(orr_sim *sim, const char *text, Setting *setting) {
    Diags *diags = sim_diags(sim);
    const char *equals = strchr(text, '=');
    if (!equals) {
        return diag_error(diags, (Span){0}, "a setting is written name=value, not `%s`", text);
    }
    const char *name = arena_copy(&sim->scratch, text, (size_t)(equals - text));
    const SchemaParameter *parameter = schema_find_parameter(sim->schema, name, sim->schema->at, NULL);
    if (!parameter && !names_constant(sim, name)) {
        schema_find_parameter(sim->schema, name, sim->schema->at, diags);
        return false;
    }
    Numbers numbers = {0};
    double word;
    bool understood = setting_parse_numbers(&sim->scratch, equals + 1, &numbers);
    if (!understood && parse_word(parameter ? parameter->control : NULL, equals + 1, &word)) {
        numbers.count = 0;
        LIST_ADD(&sim->scratch, numbers, word);
        understood = true;
    }
    if (!understood || (!parameter && numbers.count != 1)) {
        diag_error(diags, parameter ? parameter_entry(sim, parameter).key_at : sim->schema->at,
                   "`%s` is no value for `%s`", equals + 1, name);
        diag_mend(diags, "give a number such as 0.5, true or false, an option's text, or a vector as 1,2,3");
        return false;
    }
    *setting =
        (Setting){.name = name, .parameter = parameter, .numbers = numbers.items, .count = numbers.count};
    return true;
}

bool parameters_set_text(orr_sim *sim, const char *text) {
    Setting setting = {0};
    if (!setting_parse(sim, text, &setting)) {
        return false;
    }
    if (!setting.parameter) {
        return diag_error(sim_diags(sim), sim->schema->at,
                          "the constants that were set leave no parameter `%s`", setting.name);
    }
    return effects_check_spelling(sim, setting.name, setting.parameter) &&
           parameters_set(sim, setting.parameter, setting.numbers, setting.count);
}
