#include "arguments.h"

Exit usage_error(const Command *command, const char *near, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    if (near) {
        fprintf(stderr, "\nmend: did you mean `%s`?\n", near);
    } else {
        fprintf(stderr, "\nmend: see `orrery %s%s--help`\n", command ? command->name : "",
                command ? " " : "");
    }
    return EXIT_USAGE;
}

bool arguments_add(Arguments *arguments, const Option *option, const char *text) {
    APPEND(arguments->values, arguments->value_count,
           (Value){.option = option, .text = format_text("%s", text)});
    return !option->type || option->type->parse(&arguments->values[arguments->value_count - 1]);
}

// Returns NULL after reporting an unknown one.
static const Option *find_option(const Command *command, const char *word) {
    char *name = format_text("%.*s", (int)strcspn(word, "="), word);
    const Option *found = NULL;
    const char **names = NULL;
    size_t count = 0;
    for (const Option *const *option = command->options; option && *option; option++) {
        found = strcmp((*option)->name, name) ? found : *option;
        APPEND(names, count, (*option)->name);
    }
    if (!found) {
        usage_error(command, orr_nearest_name(name, names, count), "`%s` has no option `%s`", command->name,
                    name);
    }
    free(names);
    free(name);
    return found;
}

// Returns how many words it took, or 0 after reporting wrong usage.
static size_t take_option(Arguments *arguments, char **words) {
    const Command *command = arguments->command;
    const Option *option = find_option(command, words[0]);
    if (!option) {
        return 0;
    }
    const char *equals = strchr(words[0], '=');
    if (!option->type && equals) {
        usage_error(command, NULL, "%s takes no value", option->name);
        return 0;
    }
    if (!option->type) {
        return arguments_add(arguments, option, "");
    }
    // `--png --json` has forgotten a value; it does not ask for a file of that name.
    const char *text = NULL;
    if (equals) {
        text = equals + 1;
    } else if (words[1] && strncmp(words[1], "--", 2) != 0) {
        text = words[1];
    }
    if (!text) {
        usage_error(command, NULL, "%s needs %s: %s %s", option->name, option->type->expected, option->name,
                    option->placeholder);
        return 0;
    }
    if (!arguments_add(arguments, option, text)) {
        usage_error(command, NULL, "%s needs %s, not `%s`", option->name, option->type->expected, text);
        return 0;
    }
    return equals ? 1 : 2;
}

static bool check_operands(const Arguments *arguments) {
    const Command *command = arguments->command;
    size_t least = command->operand ? 1 : 0;
    if (arguments->operand_count < least) {
        usage_error(command, NULL, "`%s` needs %s", command->name, command->operand);
        return false;
    }
    if (arguments->operand_count > least && !command->operand_repeats) {
        usage_error(command, NULL, "`%s` is one word too many for `%s`", arguments->operands[least],
                    command->name);
        return false;
    }
    return true;
}

bool arguments_parse(Arguments *arguments) {
    bool options_ended = false;
    for (char **word = arguments->words + 2; *word;) {
        size_t taken = 1;
        if (options_ended || **word != '-') {
            APPEND(arguments->operands, arguments->operand_count, *word);
        } else if (!strcmp(*word, "--")) {
            options_ended = true;
        } else {
            taken = take_option(arguments, word);
        }
        if (!taken) {
            return false;
        }
        word += taken;
    }
    return check_operands(arguments);
}

void arguments_release(Arguments *arguments) {
    for (size_t i = 0; i < arguments->value_count; i++) {
        free(arguments->values[i].text);
        free(arguments->values[i].name);
    }
    free(arguments->values);
    free(arguments->operands);
}

const Value *argument_after(const Arguments *arguments, const Option *option, const Value *previous) {
    for (size_t i = previous ? (size_t)(previous - arguments->values) + 1 : 0; i < arguments->value_count;
         i++) {
        if (arguments->values[i].option == option) {
            return &arguments->values[i];
        }
    }
    return NULL;
}

const Value *argument(const Arguments *arguments, const Option *option) {
    const Value *last = NULL;
    FOR_EACH_ARGUMENT(value, arguments, option) {
        last = value;
    }
    return last;
}

const char *argument_text(const Arguments *arguments, const Option *option) {
    const Value *value = argument(arguments, option);
    return value ? value->text : NULL;
}
