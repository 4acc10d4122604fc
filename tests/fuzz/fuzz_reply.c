// The input is a model's reply.
#include "fuzz/harness.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *earlier = size % 2 ? "const schema = { shaders: [{ id: 'fall' }, { id: 'show' }] };" : NULL;
    const orr_reply *reply = orr_reply_parse((const char *)bytes, size, earlier);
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
