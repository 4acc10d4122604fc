#include "help.h"

enum { COLUMN = 26 };

// Fills the rest of a line of which `used` characters are taken.
static void print_beside(FILE *stream, int used, const char *text) {
    fprintf(stream, "%*s%s", used < COLUMN - 2 ? COLUMN - used : 2, "", text);
}

static int print_synopsis(FILE *stream, const char *before, const Command *command) {
    return fprintf(stream, "%s%s%s%s%s", before, command->name, command->operand ? " " : "",
                   command->operand ? command->operand : "", command->operand_repeats ? "..." : "");
}

void help_print_overview(FILE *stream, const Command *const *commands) {
    fputs("Orrery runs GPU simulations from a schema and WGSL shaders.\n\n"
          "Usage: orrery COMMAND [options]\n\nCommands:\n",
          stream);
    for (; *commands; commands++) {
        print_beside(stream, print_synopsis(stream, "  ", *commands), (*commands)->summary);
        fputc('\n', stream);
    }
    fputs("\nSIM is a folder, a schema file or the name of a bundled example.\n"
          "`orrery COMMAND --help` describes a command; `orrery --version` prints the version.\n"
          "`orrery --generate man|bash|zsh|fish` prints the man page, or a shell's completion.\n",
          stream);
}

void help_print_command(const Command *command) {
    printf("%s.\n\n", command->summary);
    print_synopsis(stdout, "Usage: orrery ", command);
    puts(command->options ? " [options]" : "");
    if (command->details) {
        printf("\n%s\n", command->details);
    }
    fputs(command->options ? "\nOptions:\n" : "", stdout);
    FOR_EACH_OPTION(option, command) {
        print_beside(stdout, printf("  %s %s", option->name, option->type ? option->placeholder : ""),
                     option->help);
        puts(option->repeats ? " (repeatable)" : "");
    }
    puts("\nExamples:");
    for (const Example *example = command->examples; example->purpose; example++) {
        printf("  # %s\n  orrery %s%s%s\n", example->purpose, command->name, *example->words ? " " : "",
               example->words);
    }
}
