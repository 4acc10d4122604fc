// The input is a byte that chooses a simulation, and a checkpoint of either format. Its checksums are forged,
// its arrays are read, and it is resumed and run.
#include "base/map.h"
#include "fuzz/harness.h"
#include "io/checkpoint/checkpoint.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STORED ORRERY_ROOT "/tests/data/stored/"

// seeds.mjs numbers them likewise. With NULL, the sources are the checkpoint's own.
static const char *const folders[] = {NULL, STORED "callbacks", STORED "expressions", STORED "settings",
                                      STORED "statements"};

typedef struct Bytes {
    uint8_t *start;
    uint64_t size;
} Bytes;

// Takes a size, that many bytes and `trailing` more. Gives no bytes if they are not all there.
static Bytes take_block(Bytes *rest, size_t trailing) {
    uint64_t size;
    if (rest->size < sizeof size + trailing) {
        return (Bytes){0};
    }
    memcpy(&size, rest->start, sizeof size);
    if (size > rest->size - sizeof size - trailing) {
        return (Bytes){0};
    }
    Bytes block = {rest->start + sizeof size, size};
    *rest = (Bytes){block.start + size + trailing, rest->size - sizeof size - size - trailing};
    return block;
}

// In format 1, the machine is the state's second block, and ends in a hash.
static void forge_machine(Bytes state) {
    take_block(&state, 0);
    Bytes machine = take_block(&state, 0);
    if (machine.size >= sizeof(uint64_t)) {
        uint64_t hash = hash_bytes(machine.start, machine.size - sizeof hash);
        memcpy(machine.start + machine.size - sizeof hash, &hash, sizeof hash);
    }
}

static void forge(Bytes rest, uint8_t format) {
    Bytes section;
    for (int index = 0; (section = take_block(&rest, sizeof(uint32_t))).start; index++) {
        if (index == SECTION_STATE && format == 1) {
            forge_machine(section);
        }
        uint32_t sum = libdeflate_crc32(0, section.start, section.size);
        memcpy(section.start + section.size, &sum, sizeof sum);
    }
}

// Gives the path of a file that has no name of its own.
static const char *store(const uint8_t *bytes, size_t size) {
    static FILE *file;
    static char path[32];
    file = file ? file : tmpfile();
    REQUIRE(file && pwrite(fileno(file), bytes, size, 0) == (ssize_t)size &&
            !ftruncate(fileno(file), (off_t)size));
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    return path;
}

static void read_arrays(const char *path, size_t file_size) {
    orr_checkpoint *checkpoint = orr_checkpoint_open(path);
    const orr_array *array;
    for (size_t i = 0; (array = orr_checkpoint_array(checkpoint, i)); i++) {
        REQUIRE(array->size <= file_size);
        void *bytes = malloc(array->size + 1);
        REQUIRE(orr_checkpoint_read(checkpoint, array->name, array->states - 1, bytes, array->size) ||
                orr_checkpoint_error(checkpoint));
        free(bytes);
    }
    orr_checkpoint_close(checkpoint);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const size_t lead = strlen(CHECKPOINT_MAGIC) + sizeof(uint32_t);
    if (size <= 1 + lead) {
        return 0;
    }
    size--;
    uint8_t *forged = memcpy(malloc(size), bytes + 1, size);
    forge((Bytes){forged + lead, size - lead}, forged[strlen(CHECKPOINT_MAGIC)]);
    const char *path = store(forged, size);
    read_arrays(path, size);
    orr_sim *sim = orr_sim_open_for_resume(path, folders[bytes[0] % COUNT_OF(folders)],
                                           &(orr_sim_desc){.memory_limit = HARNESS_MEMORY_LIMIT});
    if (orr_sim_start(sim, orr_gpu_create(NULL), &(orr_start_desc){.live = true}) == ORR_OK &&
        orr_sim_resume(sim, path) == ORR_OK) {
        orr_sim_save(sim, &(orr_recording){.format = ORR_FORMAT_CHECKPOINT, .path = "/dev/null"});
        orr_sim_run(sim, 4);
        harness_exercise(sim);
    }
    harness_take_messages(sim);
    orr_sim_destroy(sim);
    free(forged);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    // Nearly every change of length is refused at once, so mostly a few bytes are changed in place.
    enum { WINDOW = 8 };
    if (seed % 8 == 0 || size < WINDOW) {
        return LLVMFuzzerMutate(bytes, size, capacity);
    }
    uint8_t *window = bytes + seed / 8 % (size - WINDOW + 1), copy[WINDOW];
    LLVMFuzzerMutate(memcpy(copy, window, WINDOW), WINDOW, WINDOW);
    memcpy(window, copy, WINDOW);
    return size;
}
