// Presets and actions: the two things that a button or a command can name.
#include "schema/reader.h"

#include <math.h>
#include <string.h>

typedef LIST(double) Numbers;

// Adds the value's numbers in the order of `model`. False if the two differ in shape.
static bool flatten(Reader *reader, LangValue value, LangValue model, Numbers *numbers, Span at) {
    if (model.kind != LANG_ARRAY && model.kind != LANG_OBJECT) {
        bool is_number = value.kind == LANG_NUMBER && !isnan(value.number);
        LIST_ADD(reader->arena, *numbers, is_number ? value.number : lang_truthy(value));
        return is_number || value.kind == LANG_BOOL;
    }
    size_t count = lang_count(model);
    bool ok = value.kind == model.kind && lang_count(value) == count && reader_spend(reader, count, at);
    for (size_t i = 0; ok && i < count; i++) {
        LangEntry part = lang_at(model, i);
        LangEntry given = lang_at(value, i);
        ok = (!part.key || lang_find(value, part.key, &given)) &&
             flatten(reader, given.value, part.value, numbers, at);
    }
    return ok;
}

static void read_value(Reader *reader, SchemaPreset *preset, const LangEntry *entry) {
    const SchemaParameter *parameter = schema_find_parameter(reader->schema, entry->key, entry->key_at,
                                                             reader->lost_parameters ? NULL : reader->diags);
    if (!parameter || (parameter->type &&
                       !check_value(reader, entry->key, entry->value, parameter->type, entry->value_at))) {
        return;
    }
    LangEntry model;
    lang_find(lang_pinned(reader->vm, parameter->object), parameter->key, &model);
    Numbers numbers = {0};
    if (flatten(reader, entry->value, model.value, &numbers, entry->value_at)) {
        LIST_ADD(reader->arena, preset->values, (SchemaPresetValue){parameter, numbers.items, numbers.count});
    } else if (reader->values_visited <= MAX_VALUES) {
        diag_error(reader->diags, entry->value_at, "this value does not have the shape of `%s.%s`",
                   parameter->owner, parameter->key);
        diag_mend(reader->diags, "write %s, like its first value", lang_kind_name(model.value.kind));
    }
}

void read_presets(Reader *reader, const Given *presets) {
    Schema *schema = reader->schema;
    schema->presets.items = ARENA_ARRAY(reader->arena, SchemaPreset, given_count(presets));
    for (size_t i = 0; i < given_count(presets); i++) {
        LangEntry entry = given_entry(presets, i);
        SchemaPreset *preset = &schema->presets.items[schema->presets.count++];
        preset->name = arena_string(reader->arena, entry.key);
        map_put(&schema->presets_by_name, entry.key, strlen(entry.key), preset);
        KeyRule rule = {entry.key, KEY_OBJECT, .example = "{ wind: 0 }"};
        Given values = keys_judge(&rule, entry.value, entry.value_at, reader->diags);
        for (size_t j = 0; j < given_count(&values) && reader_spend(reader, 1, values.at); j++) {
            LangEntry value = given_entry(&values, j);
            read_value(reader, preset, &value);
        }
    }
}

const SchemaAction *add_action(Reader *reader, const char *name, LangPin function, Span at) {
    Schema *schema = reader->schema;
    const SchemaAction *same = schema_find_action(schema, name, at, NULL);
    if (same && same->function == function) {
        return same;
    }
    // It is a natural name for an action of the author's, which then takes its place.
    if (same && !same->function && !strcmp(name, "reseed")) {
        schema->actions.items[same - schema->actions.items].function = function;
        return same;
    }
    SchemaAction *action = &schema->actions.items[schema->actions.count];
    *action = (SchemaAction){arena_string(reader->arena, name), function};
    const char *noun = same && !same->function ? "a built-in action" : "an action";
    schema->actions.count += reader_add_name(reader, &schema->actions_by_name, noun, name, at, action);
    return action;
}

void read_actions(Reader *reader, const Given *actions, size_t control_count) {
    Schema *schema = reader->schema;
    schema->actions.items =
        ARENA_ARRAY(reader->arena, SchemaAction, 3 + given_count(actions) + control_count);
    add_action(reader, "restart", 0, schema->at);
    add_action(reader, "reset", 0, schema->at);
    add_action(reader, "reseed", 0, schema->at);
    for (size_t i = 0; i < given_count(actions); i++) {
        LangEntry entry = given_entry(actions, i);
        KeyRule rule = {entry.key, KEY_FUNCTION, .example = "() => { execute(push); }"};
        Given function = keys_judge(&rule, entry.value, entry.value_at, reader->diags);
        add_action(reader, entry.key, reader_pin(reader, &function), entry.key_at);
    }
}
