// The tables that describe commands and their options, and the parser that reads a command line by them.
#pragma once

#include "common.h"

typedef struct Option Option;

// One use of an option. Its type says which of the fields after `text` are filled in.
typedef struct Value {
    const Option *option;
    char *text;       // as it was given
    char *name;       // the part before `=` or `@`
    const char *rest; // the part after `=`
    uint64_t whole;
    double number;
    double x, y;
} Value;

// How an option's value is read. Beside each type below stand the fields of Value that it fills in.
typedef struct ValueType {
    const char *expected; // "--size needs ..."
    bool (*parse)(Value *value);
} ValueType;

extern const ValueType type_text;
extern const ValueType type_count;      // whole
extern const ValueType type_interval;   // whole
extern const ValueType type_seed;       // whole
extern const ValueType type_port;       // whole
extern const ValueType type_duration;   // number
extern const ValueType type_size;       // x, y
extern const ValueType type_assignment; // name, rest
extern const ValueType type_name_at;    // name, whole
extern const ValueType type_place_at;   // x, y, whole
extern const ValueType type_backend;

struct Option {
    const char *name;        // with its dashes
    const char *placeholder; // for its value in the help; `a|b`, FILE and DIR also steer completion
    const ValueType *type;   // NULL if it takes no value
    const char *help;
    bool repeats; // else the last use counts
};

typedef struct Command Command;

typedef struct Arguments {
    const Command *command;
    char **words; // the whole command line, ending in NULL
    const char **operands;
    size_t operand_count;
    Value *values;
    size_t value_count;
} Arguments;

typedef struct Example {
    const char *words; // after the command's name
    const char *purpose;
} Example;

struct Command {
    const char *name;
    const char *operand; // its name in the help, or NULL if it takes none
    bool operand_repeats;
    const char *summary;
    const char *details;          // or NULL
    const Option *const *options; // ends in NULL
    const Example *examples;      // ends in an empty one
    Exit (*run)(const Arguments *arguments);
};

#define OPTIONS(...) ((const Option *const[]){__VA_ARGS__, NULL})
#define EXAMPLES(...) ((const Example[]){__VA_ARGS__, {0}})

// Reads what follows the command's name in `arguments->words`. Returns false after reporting wrong usage.
bool arguments_parse(Arguments *arguments);
// Returns false, reporting nothing, if the text is not of the option's type.
bool arguments_add(Arguments *arguments, const Option *option, const char *text);
void arguments_release(Arguments *arguments);

// The option's last use, or NULL.
const Value *argument(const Arguments *arguments, const Option *option);
// The text of the option's last use, or NULL. Valid until arguments_release.
const char *argument_text(const Arguments *arguments, const Option *option);
// The option's first use after `previous`, or its very first if that is NULL. NULL if there is none.
const Value *argument_after(const Arguments *arguments, const Option *option, const Value *previous);

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_ARGUMENT(value, arguments, option)                                                          \
    for (const Value *value = NULL; (value = argument_after((arguments), (option), value));)
#define FOR_EACH_OPTION(option, command)                                                                     \
    for (const Option *const *each = (command)->options, *option; each && (option = *each); each++)
// NOLINTEND(bugprone-macro-parentheses)

// Reports wrong usage, and returns EXIT_USAGE. `command` and `near`, a name that may have been meant, can be
// NULL.
Exit usage_error(const Command *command, const char *near, const char *format, ...) PRINTF_LIKE(3);
