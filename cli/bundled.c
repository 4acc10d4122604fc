#include "bundled.h"

#include "program.h"

#include <dirent.h>
#include <sys/stat.h>

Examples examples_list(void) {
    Examples examples = {.folder = program_data("examples")};
    struct dirent **entries = NULL;
    int count = examples.folder ? scandir(examples.folder, &entries, NULL, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *schema = format_text("%s/%s/schema.ts", examples.folder, name);
        struct stat status;
        if (name[0] != '.' && !stat(schema, &status)) {
            APPEND(examples.names, examples.count, format_text("%s", name));
        }
        free(schema);
        free(entries[i]);
    }
    free(entries);
    return examples;
}

void examples_release(Examples *examples) {
    for (size_t i = 0; i < examples->count; i++) {
        free(examples->names[i]);
    }
    free(examples->names);
    free(examples->folder);
}
