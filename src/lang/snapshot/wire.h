// Numbers and text as bytes, for saved machines. Numbers are little-endian, and `width` counts bytes.
#pragma once

#include "lang/vm/vm.h"

#include <math.h>
#include <string.h>

// A number's bits, with one pattern for every NaN, since processors differ in the NaN that they make.
static inline uint64_t number_bits(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return isnan(number) ? 0x7ff8000000000000U : bits;
}

static inline void put(Text *out, uint64_t number, size_t width) {
    unsigned char bytes[8];
    for (size_t i = 0; i < width; i++) {
        bytes[i] = (unsigned char)(number >> 8 * i);
    }
    text_add_bytes(out, bytes, width);
}

static inline void put_text(Text *out, const char *bytes, size_t length) {
    put(out, length, 4);
    text_add_bytes(out, bytes, length);
}

// Bytes being read. Once they prove bad, every read gives 0.
typedef struct Wire {
    const unsigned char *at, *end;
    bool bad;
} Wire;

// Marks the bytes as bad unless `condition` holds. Returns whether they are still good.
static inline bool require(Wire *wire, bool condition) {
    wire->bad |= !condition;
    return !wire->bad;
}

static inline uint64_t take(Wire *wire, size_t width) {
    uint64_t number = 0;
    if (require(wire, (size_t)(wire->end - wire->at) >= width)) {
        for (size_t i = 0; i < width; i++) {
            number |= (uint64_t)*wire->at++ << 8 * i;
        }
    }
    return number;
}

// Reads a count of things that each take a byte or more, so it cannot exceed the bytes that are left.
static inline uint32_t take_count(Wire *wire, size_t most) {
    uint64_t count = take(wire, 4);
    return require(wire, count <= most && count <= (size_t)(wire->end - wire->at)) ? (uint32_t)count : 0;
}

static inline String *take_string(Wire *wire, LangVm *vm) {
    uint32_t length = take_count(wire, (size_t)MAX_STRING_BYTES * 2);
    wire->at += length;
    return vm_string(vm, (const char *)wire->at - length, length);
}
