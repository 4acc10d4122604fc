// Data through a host that only reads whole files, as a browser does, and across a hot reload.
#include "support/check.h"
#include "support/simulation.h"

#define SCHEMA(resources) "const schema = { resources: {" resources "}, shaders: [], script: () => {} };"
#define KEPT "Kept: { type: 'storage', format: 'u32', count: 2, data: 'kept.csv' },"
#define GROWN(count) "Grown: { type: 'storage', format: 'u32', count: " count ", data: 'grown.csv' },"

static void only_a_resource_made_anew_is_loaded_again(void **state) {
    (void)state;
    const char *const *before =
        FILES("schema.ts", SCHEMA(KEPT GROWN("2")), "kept.csv", "1\n2", "grown.csv", "3\n4");
    const char *const *after =
        FILES("schema.ts", SCHEMA(KEPT GROWN("3")), "kept.csv", "1\n2", "grown.csv", "5\n6\n7");
    orr_sim *earlier = test_sim_start(before, NULL);
    assert_int_equal(orr_sim_write(earlier, "Kept", 0, 4, &(uint32_t){99}, 4), ORR_OK);
    orr_sim *sim = test_sim_load(after, NULL);
    assert_int_equal(test_sim_try_start(sim, &(orr_start_desc){.replacing = earlier}), ORR_OK);
    orr_sim_destroy(earlier);
    uint32_t words[5];
    test_sim_download(sim, &(orr_download_desc){.resource = "Kept"}, words, 8);
    test_sim_download(sim, &(orr_download_desc){.resource = "Grown"}, words + 2, 12);
    assert_memory_equal(words, ((uint32_t[]){1, 99, 5, 6, 7}), sizeof words);
    orr_sim_destroy(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_resource_made_anew_is_loaded_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
