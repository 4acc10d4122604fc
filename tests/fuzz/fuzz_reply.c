// The input is a model's reply.
#include "fuzz/harness.h"

#include <string.h>

static const void *read_present(void *context, const char *name, size_t *size, const char **problem) {
    static const orr_reply_file files[] = {
        {"schema.ts", "const N = 1; const schema = { shaders: [{ id: 'fall', threads: N }, { id: 'show', "
                      "threads: N }] };"},
        {"fall.wgsl", "#include \"units.wgsl\"\nfn kick() {}\nfn main() { kick(); }"},
        {"show.wgsl", "fn main() { tick(); }"},
        {"common.wgsl", "fn tick() {}"},
        {"units.wgsl", "const SECOND = 1.0;"},
    };
    (void)context, (void)problem;
    REQUIRE(name[0] != '/' && strncmp(name, "../", 3) != 0);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        if (!strcmp(name, files[i].name)) {
            *size = strlen(files[i].text);
            return files[i].text;
        }
    }
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *text = (const char *)bytes;
    const orr_reply *reply = size % 2 ? orr_reply_parse_for(text, size, &(orr_files){.read = read_present})
                                      : orr_reply_parse(text, size, NULL);
    REQUIRE(reply && reply->problems);
    for (size_t i = 0; i < reply->file_count; i++) {
        const char *name = reply->files[i].name;
        const char *ending = strrchr(name, '.');
        REQUIRE(!strcmp(name, "schema.ts") || (ending && !strcmp(ending, ".wgsl")));
        REQUIRE(name[0] != '.' && !strpbrk(name, "/\\:\n\033"));
    }
    orr_reply_destroy(reply);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    return mutate_text(bytes, size, capacity, seed);
}
