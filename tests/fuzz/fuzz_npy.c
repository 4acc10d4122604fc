#include "fuzz/harness.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    harness_read_data("input.npy", bytes, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    enum { LENGTH_AT = 9, HEADER_AT = 11 };
    size = mutate_text(bytes, size, capacity, seed);
    // Mostly, the header's stated length follows its new one.
    const uint8_t *end = size > HEADER_AT ? memchr(bytes + HEADER_AT, '\n', size - HEADER_AT) : NULL;
    if (end && seed % 8) {
        memcpy(bytes + LENGTH_AT, &(uint16_t){(uint16_t)(end + 1 - bytes - HEADER_AT)}, 2);
    }
    return size;
}
