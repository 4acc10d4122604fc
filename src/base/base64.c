#include "orrery/common.h"

static void add_digits(char *out, uint32_t three_bytes) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int shift = 18; shift >= 0; shift -= 6) {
        *out++ = alphabet[three_bytes >> shift & 63];
    }
}

size_t orr_base64(const void *bytes, size_t size, char *digits) {
    const uint8_t *in = bytes;
    size_t length = 0;
    for (; size >= 3; size -= 3, in += 3, length += 4) {
        add_digits(digits + length, (uint32_t)in[0] << 16 | (uint32_t)in[1] << 8 | in[2]);
    }
    if (!size) {
        return length;
    }
    add_digits(digits + length, (uint32_t)in[0] << 16 | (size == 2 ? (uint32_t)in[1] << 8 : 0));
    for (size_t unused = size + 1; unused < 4; unused++) {
        digits[length + unused] = '=';
    }
    return length + 4;
}
