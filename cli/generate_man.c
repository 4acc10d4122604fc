#include "generate.h"

// Prints text that roff will show as it is, and ends the line. `Quoted` words are bold.
static void print_line(const char *text, size_t length) {
    bool bold = false;
    fputs("\\&", stdout);
    for (const char *c = text; c < text + length; c++) {
        if (*c == '`') {
            fputs((bold = !bold) ? "\\fB" : "\\fR", stdout);
        } else if (strchr("\\-'", *c)) {
            if (*c == '\\') {
                fputs("\\e", stdout);
            } else {
                fputs(*c == '-' ? "\\-" : "\\(aq", stdout);
            }
        } else {
            putchar(*c);
        }
    }
    putchar('\n');
}

PRINTF_LIKE(2) static void print_after(const char *request, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    puts(request);
    for (const char *line = text; *line; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        fputs(*line == ' ' ? ".br\n" : "", stdout);
        print_line(line, length);
        line += length;
    }
    free(text);
}

static void print_command(const Command *command) {
    printf(".SS orrery %s %s%s\n", command->name, command->operand ? command->operand : "",
           command->operand_repeats ? "..." : "");
    print_after(".PP", "%s.\n%s", command->summary, command->details ? command->details : "");
    FOR_EACH_OPTION(option, command) {
        print_after(".TP", "`%s` %s\n%s%s", option->name, option->type ? option->placeholder : "",
                    option->help, option->repeats ? " (repeatable)" : "");
    }
    for (const Example *example = command->examples; example->purpose; example++) {
        print_after(".PP", "%s:", example->purpose);
        print_after(".RS 4", "`orrery %s` %s", command->name, example->words);
        puts(".RE");
    }
}

void generate_man_page(const Command *const *commands) {
    printf(".TH ORRERY 1 \"\" \"Orrery %s\"\n.nh\n.ad l\n", orr_version());
    puts(".SH NAME\norrery \\- run GPU simulations from a schema and WGSL shaders");
    print_after(".SH SYNOPSIS", "`orrery` COMMAND [options]");
    print_after(".br", "`orrery` [COMMAND] `--help`");
    print_after(".br", "`orrery --version`");
    print_after(".br", "`orrery --generate` man|bash|zsh|fish");
    print_after(".SH DESCRIPTION",
                "A simulation is a folder with a `schema.ts` and one `.wgsl` file for each shader.\n"
                "SIM is such a folder, a schema file or the name of a bundled example.\n"
                "Results go to standard output, and messages to standard error.");
    puts(".SH COMMANDS");
    for (; *commands; commands++) {
        print_command(*commands);
    }
    print_after(".SH EXIT STATUS\n.TP", "%d\nDone.", EXIT_DONE);
    print_after(".TP", "%d\nThe simulation or its expectations failed.", EXIT_FAILED);
    print_after(".TP", "%d\nWrong usage.", EXIT_USAGE);
    print_after(".SH SEE ALSO",
                "`orrery rulebook` prints the guide to writing simulations.\n"
                "The whole manual is in `share/doc/orrery`, under the folder of the installation.");
}
