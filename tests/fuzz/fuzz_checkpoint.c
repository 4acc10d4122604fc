// The input is a checkpoint of the specimen. Its checksums are forged, and it is resumed and run.
#include "base/map.h"
#include "fuzz/harness.h"
#include "io/checkpoint.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Into the corpus that run.mjs has made in the working folder.
int LLVMFuzzerInitialize(int *count, char ***words) { // NOLINT(readability-non-const-parameter)
    (void)count, (void)words;
    orr_sim *sim = harness_specimen();
    for (char path[] = "corpus/seed-0"; path[sizeof path - 2] < '4'; path[sizeof path - 2]++) {
        orr_sim_save(sim, &(orr_recording){.format = ORR_FORMAT_CHECKPOINT, .path = path});
        orr_sim_act(sim, "kick");
        orr_sim_set_text(sim, "rate=2");
        REQUIRE(orr_sim_run(sim, 3) == ORR_OK);
    }
    orr_sim_destroy(sim);
    return 0;
}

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

// The machine is the state's second block, and ends in a hash.
static void forge_machine(Bytes state) {
    take_block(&state, 0);
    Bytes machine = take_block(&state, 0);
    if (machine.size >= sizeof(uint64_t)) {
        uint64_t hash = hash_bytes(machine.start, machine.size - sizeof hash);
        memcpy(machine.start + machine.size - sizeof hash, &hash, sizeof hash);
    }
}

static void forge(Bytes rest) {
    Bytes section;
    for (int index = 0; (section = take_block(&rest, sizeof(uint32_t))).start; index++) {
        if (index == SECTION_STATE) {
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

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const size_t lead = strlen(CHECKPOINT_MAGIC) + sizeof(uint32_t);
    uint8_t *forged = memcpy(malloc(size + 1), bytes, size);
    if (size > lead) {
        forge((Bytes){forged + lead, size - lead});
    }
    orr_sim *sim = harness_specimen();
    if (orr_sim_resume(sim, store(forged, size)) == ORR_OK) {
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
