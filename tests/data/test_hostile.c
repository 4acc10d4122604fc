// Data files with bytes changed at random either load or are refused with a message.
#include "support/check.h"
#include "support/simulation.h"

#include <string.h>

typedef struct Bytes {
    char items[400];
    size_t size;
} Bytes;

static const char *read_bytes(void *context, uint64_t offset, void *bytes, size_t size) {
    const Bytes *file = context;
    assert_true(offset + size <= file->size);
    memcpy(bytes, file->items + offset, size);
    return NULL;
}

static orr_status try_loading(const char *resource, Bytes *file) {
    orr_sim *sim = test_sim_load(
        FILES("schema.ts", "const schema = { structs: 'struct Body { place: vec2f, kind: u32 }', resources: {"
                           " Bodies: { type: 'storage', format: 'Body', count: 2 },"
                           " Grid: { type: 'texture', format: 'r32float', width: 3, height: 2 } },"
                           " shaders: [], script: () => {} };"),
        NULL);
    orr_status status = orr_sim_set_data(
        sim, resource, "file", &(orr_data){.read = read_bytes, .context = file, .size = file->size});
    assert_int_equal(status == ORR_FAILED, strstr(test_sim_messages(sim), "error: cannot load") != NULL);
    orr_sim_destroy(sim);
    return status;
}

static void mutate_and_load(const char *resource, const char *text, size_t data_bytes) {
    static const char alphabet[] = "0123456789,;.\"'()[]{}#` \t\r\n\\<>fiuUV-e\xc2\xa0\xff";
    Bytes sound = {0};
    if (data_bytes) {
        memcpy(sound.items, (char[]){'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, (char)strlen(text), 0},
               sound.size = 10);
    }
    memcpy(sound.items + sound.size, text, strlen(text) + 1);
    size_t text_end = sound.size + strlen(text);
    sound.size = text_end + data_bytes;
    assert_int_equal(try_loading(resource, &sound), ORR_OK);
    size_t refused = 0;
    for (uint64_t trial = 0, random = 1; trial < 1000; trial++) {
        Bytes file = sound;
        for (uint32_t edit = 0; edit <= trial % 4; edit++) {
            file.items[random_below(&random, text_end)] = alphabet[random_below(&random, sizeof alphabet)];
        }
        file.size = trial % 16 ? file.size : random_below(&random, file.size);
        refused += try_loading(resource, &file) == ORR_FAILED;
    }
    assert_uint_in_range(refused, 500, 999);
}

static void npy_files(void **state) {
    (void)state;
    mutate_and_load(
        "Bodies",
        "{'descr': [('kind', '>i8'), ('place', '<f4', (2,))], 'fortran_order': False, 'shape': (2,)}  ", 32);
    mutate_and_load("Grid", "{'descr': '<f8', 'fortran_order': True, 'shape': (2, 3), }  ", 48);
}

static void csv_files(void **state) {
    (void)state;
    mutate_and_load("Bodies", "Title\r\nkind;\"place.x\";place.y\r\n1;2,5;3\r\n4;5;6\r\n", 0);
    mutate_and_load("Grid", "1, 2.5, 3\n4, 5, 6\n", 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(npy_files), cmocka_unit_test(csv_files)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
