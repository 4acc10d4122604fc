#include "bundled.h"
#include "commands/commands.h"

// The first line of its README.md.
static void print_title(const Examples *examples, const char *name) {
    char *path = format_text("%s/%s/README.md", examples->folder, name);
    FILE *readme = fopen(path, "r");
    char line[256];
    if (readme && fgets(line, sizeof line, readme)) {
        const char *title = line + strspn(line, "# ");
        printf("%.*s", (int)strcspn(title, "\r\n"), title);
    }
    if (readme) {
        fclose(readme);
    }
    free(path);
}

static Exit run(const Arguments *arguments) {
    (void)arguments;
    Examples examples = examples_list();
    for (size_t i = 0; i < examples.count; i++) {
        printf("%-22s ", examples.names[i]);
        print_title(&examples, examples.names[i]);
        putchar('\n');
    }
    if (examples.count) {
        fflush(stdout);
        fprintf(stderr, "\nEach is a folder in %s\n", examples.folder);
    } else {
        fputs("error: found no examples in share/orrery, beside or above this program\n", stderr);
    }
    Exit status = examples.count ? EXIT_DONE : EXIT_FAILED;
    examples_release(&examples);
    return status;
}

const Command command_examples = {
    .name = "examples",
    .summary = "List the bundled examples",
    .details = "Any command that takes SIM takes these names.",
    .examples = EXAMPLES({"", "See what there is to run"}),
    .run = run,
};
