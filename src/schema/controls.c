// The entries of `uis`.
#include "base/suggest.h"
#include "schema/reader.h"

#include <math.h>

enum {
    TYPE,
    OBJ,
    NAME,
    LABEL,
    FOLDER,
    MIN,
    MAX,
    STEP,
    OPTIONS,
    RESET,
    ON_CHANGE,
    ACTION,
    RESOURCE,
    DECIMAL_PLACES,
    NOTATION
};

enum {
    RANGE = VARIANT(CONTROL_RANGE),
    SELECT = VARIANT(CONTROL_SELECT),
    BUTTON = VARIANT(CONTROL_BUTTON),
    READOUT = VARIANT(CONTROL_LABEL),
    INPUT = RANGE | SELECT | VARIANT(CONTROL_CHECKBOX),
};

enum { MAX_DECIMALS = 30, MAX_OPTIONS = 1024 };

static const char *const kinds[] = {"range", "select", "checkbox", "button", "label", NULL};
static const char *const notations[] = {"fixed", "scientific", NULL};

static const KeyRule rules[] = {
    [TYPE] = {"type", KEY_CHOICE, .required = EVERY_VARIANT, .choices = kinds},
    [OBJ] = {"obj", KEY_OBJECT, .required = INPUT, .example = "state"},
    [NAME] = {"name", KEY_STRING, .required = INPUT, .example = "\"gravity\""},
    [LABEL] = {.key = "label", .kind = KEY_STRING},
    [FOLDER] = {.key = "folder", .kind = KEY_STRING},
    [MIN] = {"min", KEY_NUMBER, RANGE, RANGE, -1e300, 1e300, .example = "0"},
    [MAX] = {"max", KEY_NUMBER, RANGE, RANGE, -1e300, 1e300, .example = "1"},
    [STEP] = {"step", KEY_NUMBER, RANGE, .max = 1e300},
    [OPTIONS] = {"options", KEY_ARRAY, SELECT, SELECT, .max = MAX_OPTIONS,
                 .example = "[{ value: 0, text: \"Off\" }]"},
    [RESET] = {"reset", KEY_FLAG, .allowed = INPUT},
    [ON_CHANGE] = {"onChange", KEY_FUNCTION, INPUT, .example = "() => { restart(); }"},
    [ACTION] = {"action", .allowed = BUTTON},
    [RESOURCE] = {"resource", KEY_STRING, READOUT, READOUT, .example = "\"Readback\""},
    [DECIMAL_PLACES] = {"decimalPlaces", KEY_WHOLE, READOUT | RANGE, .max = 100},
    [NOTATION] = {"notation", KEY_CHOICE, READOUT, .choices = notations},
};

static void report_missing_field(Reader *reader, const Given *given) {
    Suggest suggest = {.wanted = lang_string(given[NAME].value)};
    diag_error(reader->diags, given[NAME].at, "the control's `obj` has no field `%s`", suggest.wanted);
    for (size_t i = 0; !reader->diags->dropped_last && i < lang_count(given[OBJ].value); i++) {
        suggest_offer(&suggest, lang_at(given[OBJ].value, i).key);
    }
    diag_mend(reader->diags, "add it to the object, with its first value");
    if (suggest.nearest) {
        suggest_mend(&suggest, reader->diags);
    }
}

// Connects the control to its parameter, and gives that parameter's first value; or NaN.
static double connect(Reader *reader, SchemaControl *control, const Given *given) {
    LangEntry entry;
    if (!given[OBJ].ok || !given[NAME].ok) {
        return NAN;
    }
    if (!lang_find(given[OBJ].value, control->name, &entry)) {
        report_missing_field(reader, given);
        return NAN;
    }
    LangKind kind = entry.value.kind;
    if (kind != LANG_NUMBER && (kind != LANG_BOOL || control->kind == CONTROL_RANGE)) {
        diag_error(reader->diags, given[NAME].at, "a %s cannot set `%s`, which is %s", kinds[control->kind],
                   control->name, lang_kind_name(kind));
        diag_mend(reader->diags, "%s",
                  kind == LANG_BOOL ? "use `type: \"checkbox\"`"
                                    : "give the control a field that is one number");
        return NAN;
    }
    SchemaParameter *parameter = parameter_of(reader, reader_pin(reader, &given[OBJ]), control->name);
    if (!parameter) {
        if (reader->values_visited <= MAX_VALUES) {
            diag_error(reader->diags, given[NAME].at, "`%s` cannot change while the simulation runs",
                       control->name);
            diag_mend(reader->diags,
                      "control `visible`, `drawCount`, `vertexCount` or `instanceCount` instead");
        }
        return NAN;
    }
    control->parameter = parameter;
    parameter->control = parameter->control ? parameter->control : control;
    return kind == LANG_BOOL ? entry.value.boolean : entry.value.number;
}

// Whether the control's parameter can hold a value that the control offers.
static bool check_offer(Reader *reader, const SchemaControl *control, const Given *value) {
    const SchemaParameter *parameter = control->parameter;
    return !value->ok || !parameter || !parameter->type ||
           check_value(reader, parameter->key, value->value, parameter->type, value->at);
}

// As far as the step's first digit, or up to two places more if they show it exactly: 0.25, 0.125.
static int decimals_of_step(double step) {
    int first = (int)fmin(fmax(0, -floor(log10(step))), MAX_DECIMALS);
    for (int decimals = first; decimals <= first + 2; decimals++) {
        double scaled = step * pow(10, decimals);
        if (fabs(scaled - round(scaled)) < 1e-9) {
            return decimals;
        }
    }
    return first;
}

static void read_range(Reader *reader, SchemaControl *control, const Given *given, double value) {
    if (!given[MIN].ok || !given[MAX].ok) {
        return;
    }
    control->min = given[MIN].number;
    control->max = given[MAX].number;
    if (control->min > control->max) {
        diag_error(reader->diags, given[MAX].at, "`max` is less than `min`");
        diag_mend(reader->diags, "exchange them");
        return;
    }
    const WgslType *type = control->parameter ? control->parameter->type : NULL;
    bool is_integer = type && (type->kind == WGSL_U32 || type->kind == WGSL_I32);
    double span = control->max - control->min;
    control->step = given_or(&given[STEP], 0);
    if (control->step == 0) {
        control->step = is_integer || span < 1e-300 ? 1 : pow(10, floor(log10(span)) - 2);
    }
    control->decimals = (int)given_or(&given[DECIMAL_PLACES], decimals_of_step(control->step));
    if (check_offer(reader, control, &given[MIN]) && check_offer(reader, control, &given[MAX]) &&
        is_integer && control->step != floor(control->step)) {
        diag_error(reader->diags, given[STEP].at, "`%s` is an integer, so its `step` must be whole",
                   control->name);
        diag_mend(reader->diags, "write `step: 1`");
    }
    if (value < control->min || value > control->max) {
        diag_warning(reader->diags, given[NAME].at,
                     "`%s` starts at %.15g, outside its range of %.15g to %.15g", control->name, value,
                     control->min, control->max);
        diag_mend(reader->diags, "widen the range, or change the first value");
    }
}

static bool read_option(Reader *reader, const SchemaControl *control, const LangEntry *entry,
                        SchemaOption *option) {
    enum { VALUE, TEXT };
    static const KeyRule option_rules[] = {
        [VALUE] = {"value", .required = EVERY_VARIANT, .example = "0"},
        [TEXT] = {.key = "text", .kind = KEY_STRING},
    };
    Given given[COUNT_OF(option_rules)];
    keys_read(&(KeyTable){option_rules, COUNT_OF(option_rules), UNKNOWN_KEYS_FAIL},
              &(Subject){entry->value, entry->value_at, "an option", 0}, given, reader->diags);
    if (!given[VALUE].ok) {
        return false;
    }
    KeyRule rule = {"value", given[VALUE].value.kind == LANG_BOOL ? KEY_FLAG : KEY_NUMBER, .min = -INFINITY,
                    .max = INFINITY};
    Given value = keys_judge(&rule, given[VALUE].value, given[VALUE].at, reader->diags);
    *option = (SchemaOption){value.number, reader_string(reader, &given[TEXT], NULL)};
    if (!option->text) {
        option->text = arena_format(reader->arena, "%.15g", option->value);
    }
    return value.ok && check_offer(reader, control, &value);
}

static void read_select(Reader *reader, SchemaControl *control, const Given *given, double value) {
    size_t count = given_count(&given[OPTIONS]);
    if (given[OPTIONS].ok && !count) {
        diag_error(reader->diags, given[OPTIONS].at, "the select has no options");
        diag_mend(reader->diags, "write, for example, `options: %s`", rules[OPTIONS].example);
    }
    if (!count || !reader_spend(reader, count, given[OPTIONS].at)) {
        return;
    }
    SchemaOption *options = ARENA_ARRAY(reader->arena, SchemaOption, count);
    control->options = options;
    control->option_count = count;
    bool may_be_offered = isnan(value);
    for (size_t i = 0; i < count; i++) {
        LangEntry entry = given_entry(&given[OPTIONS], i);
        may_be_offered |= !read_option(reader, control, &entry, &options[i]) || options[i].value == value;
    }
    if (!may_be_offered) {
        diag_warning(reader->diags, given[NAME].at, "`%s` starts at %.15g, which is not one of its options",
                     control->name, value);
        diag_mend(reader->diags, "add that option, or change the first value");
    }
}

static void read_input(Reader *reader, SchemaControl *control, const Given *given) {
    double value = connect(reader, control, given);
    control->rewinds = given_or(&given[RESET], control->kind == CONTROL_SELECT) != 0;
    control->on_change = reader_pin(reader, &given[ON_CHANGE]);
    if (control->kind == CONTROL_RANGE) {
        read_range(reader, control, given, value);
    } else if (control->kind == CONTROL_SELECT) {
        read_select(reader, control, given, value);
    } else if (value != 0 && value != 1 && !isnan(value)) {
        diag_warning(reader->diags, given[NAME].at, "`%s` starts at %.15g, but a checkbox sets 0 or 1",
                     control->name, value);
        diag_mend(reader->diags, "start it at `true` or `false`");
    }
}

static void read_button(Reader *reader, SchemaControl *control, const Given *given) {
    const Given *action = &given[given[ACTION].written ? ACTION : NAME];
    LangKind kind = action->value.kind;
    if (action->ok && kind == LANG_STRING) {
        control->name = control->name ? control->name : reader_string(reader, action, NULL);
        control->action = schema_find_action(reader->schema, lang_string(action->value), action->at,
                                             reader->lost_actions ? NULL : reader->diags);
    } else if (action->ok && kind == LANG_FUNCTION) {
        control->name = control->name ? control->name : control->label;
        if (control->name) {
            control->action = add_action(reader, control->name, reader_pin(reader, action),
                                         given[given[NAME].ok ? NAME : LABEL].at);
        } else if (!given[LABEL].written && !given[NAME].written) {
            diag_error(reader->diags, control->at, "the button has no name");
            diag_mend(reader->diags, "add a `label`");
        }
    } else if (action->ok || !action->written) {
        diag_error(reader->diags, action->at, "a button needs an `action` that is a name or a function");
        diag_mend(reader->diags,
                  "write `action: \"restart\"`, a key of `actions`, or `action: () => { ... }`");
    }
}

static void read_label(Reader *reader, SchemaControl *control, const Given *given) {
    control->decimals =
        (int)given_or(&given[DECIMAL_PLACES], control->notation == NOTATION_SCIENTIFIC ? 3 : 0);
    const SchemaResource *resource =
        reader_resource_of_kind(reader, &given[RESOURCE], "resource", RESOURCE_READBACK);
    if (!resource || (given[NAME].written && !given[NAME].ok)) {
        return;
    }
    control->field = (SchemaField){resource, resource->type, 0};
    if (!field_follow(&control->field, control->name ? control->name : "", given[NAME].at, reader->diags)) {
        return;
    }
    control->name = control->name ? control->name : resource->name;
    const WgslType *type = control->field.type;
    if (type->kind == WGSL_STRUCT || type->kind == WGSL_ARRAY || type->kind == WGSL_MATRIX) {
        diag_error(reader->diags, given[NAME].at, "a label shows a number or a vector, but `%s` is `%s`",
                   control->name, type->name);
        const char *path = given[NAME].ok ? control->name : "";
        if (type->kind == WGSL_STRUCT) {
            diag_mend(reader->diags, "name a field, as in `name: \"%s%s%s\"`", path, *path ? "." : "",
                      type->members[0].name);
        } else {
            diag_mend(reader->diags, "name an element, as in `name: \"%s[0]\"`", path);
        }
    }
}

static void read_control(Reader *reader, SchemaControl *control, const LangEntry *entry) {
    static const char *const nouns[] = {"a control",  "a range",  "a select",
                                        "a checkbox", "a button", "a label"};
    int kind = entry->value.kind == LANG_OBJECT ? keys_peek_choice(&rules[TYPE], entry->value, -1) : -1;
    Given given[COUNT_OF(rules)];
    keys_read(&(KeyTable){rules, COUNT_OF(rules), UNKNOWN_KEYS_FAIL},
              &(Subject){entry->value, entry->value_at, nouns[kind + 1], kind < 0 ? 0 : VARIANT(kind)}, given,
              reader->diags);
    if (kind < 0) {
        return;
    }
    *control = (SchemaControl){
        .kind = (ControlKind)kind,
        .name = reader_string(reader, &given[NAME], NULL),
        .label = reader_string(reader, &given[LABEL], NULL),
        .folder = reader_string(reader, &given[FOLDER], NULL),
        .at = entry->value_at,
        .notation = (Notation)given_or(&given[NOTATION], NOTATION_FIXED),
    };
    if (kind == CONTROL_BUTTON) {
        read_button(reader, control, given);
    } else if (kind == CONTROL_LABEL) {
        read_label(reader, control, given);
    } else {
        read_input(reader, control, given);
    }
    control->label = control->label ? control->label : control->name;
}

void read_controls(Reader *reader, const Given *controls) {
    Schema *schema = reader->schema;
    schema->controls.count = given_count(controls);
    schema->controls.items = ARENA_ARRAY(reader->arena, SchemaControl, schema->controls.count);
    for (size_t i = 0; i < schema->controls.count; i++) {
        LangEntry entry = given_entry(controls, i);
        read_control(reader, &schema->controls.items[i], &entry);
    }
}
