#include "commands/commands.h"

const char rulebook[] = {
#include "docs/schema.md.inc"
};

static Exit run(const Arguments *arguments) {
    (void)arguments;
    fputs(rulebook, stdout);
    return EXIT_DONE;
}

const Command command_rulebook = {
    .name = "rulebook",
    .summary = "Print the guide to writing a simulation",
    .details = "It is Markdown, written for people and for language models.",
    .examples = EXAMPLES({"> rulebook.md", "Save it to give to a model"}),
    .run = run,
};
