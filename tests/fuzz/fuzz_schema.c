// The input is a schema. It is loaded with shaders that do nothing, and run.

#include "fuzz/harness.h"

#include <string.h>

typedef struct Offered {
    const uint8_t *bytes;
    size_t size;
} Offered;

static const void *read_file(void *context, const char *name, size_t *size, const char **problem) {
    (void)problem;
    static const char shader[] = "@compute @workgroup_size(4) fn main() {}\n"
                                 "@vertex fn vs_main() -> @builtin(position) vec4f { return vec4f(); }\n"
                                 "@fragment fn fs_main() -> @location(0) vec4f { return vec4f(); }\n";
    const Offered *input = context;
    bool is_schema = !strcmp(name, "schema.ts");
    *size = is_schema ? input->size : strlen(shader);
    return is_schema ? (const void *)input->bytes : shader;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Offered input = {bytes, size};
    orr_sim *sim = orr_sim_load(&(orr_sim_desc){.files = {.read = read_file, .context = &input},
                                                .memory_limit = HARNESS_MEMORY_LIMIT});
    if (orr_sim_shader_count(sim)) {
        REQUIRE(orr_sim_skeleton(sim, size % orr_sim_shader_count(sim), false));
    }
    if (orr_sim_start(sim, orr_gpu_create(NULL), &(orr_start_desc){.live = true}) == ORR_OK) {
        harness_exercise(sim);
    }
    harness_take_messages(sim);
    orr_sim_destroy(sim);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    return mutate_text(bytes, size, capacity, seed);
}
