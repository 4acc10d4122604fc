#include "io/checkpoint/finiteness.h"

#include "data/array.h"
#include "wgsl/layout.h"

#include <math.h>
#include <string.h>

enum { BLOCK_BYTES = 256 };

// The size of the smallest float in it, or 0.
static uint64_t narrowest_float(const WgslType *type) {
    if (type->kind != WGSL_STRUCT) {
        return type->element ? narrowest_float(type->element) : wgsl_is_float(type) * type->size;
    }
    uint64_t narrowest = 0;
    for (size_t i = 0; i < type->count; i++) {
        uint64_t size = narrowest_float(type->members[i].type);
        narrowest = size && (!narrowest || size < narrowest) ? size : narrowest;
    }
    return narrowest;
}

// The float that ends with the byte at `offset` of a run of items, or NULL.
static const WgslType *float_ending_at(const WgslType *type, uint64_t offset) {
    while (offset < type->size && wgsl_has_parts(type)) {
        WgslMember part = type->kind == WGSL_STRUCT ? *wgsl_member_at(type, offset)
                                                    : wgsl_part(type, offset / type->stride);
        if (type->kind != WGSL_STRUCT && offset / type->stride >= type->count) {
            return NULL;
        }
        offset -= part.offset;
        type = part.type;
    }
    return offset + 1 == type->size && wgsl_is_float(type) ? type : NULL;
}

// A float of any width that is not finite has these bits set in its last two bytes, as do a few others.
static uint16_t suspect_bits(uint64_t narrowest) {
    return narrowest == 2 ? 0x7c00 : 0x7f80;
}

// With no branch, so that it becomes vector instructions.
static bool has_suspect(const uint8_t *block, uint32_t high_bits, uint32_t low_bits) {
    uint32_t found = 0;
    for (size_t at = 0; at < BLOCK_BYTES; at += 4) {
        uint32_t word;
        memcpy(&word, block + at, sizeof word);
        found |= (uint32_t)((word & high_bits) == high_bits) | (uint32_t)((word & low_bits) == low_bits);
    }
    return found;
}

Finiteness finiteness_of(const SchemaResource *resource, uint64_t offset, const uint8_t *piece, size_t size,
                         Finiteness so_far) {
    // A texture's channels are all of one scalar, which for bytes is NULL.
    const WgslType *type =
        resource->kind == RESOURCE_TEXTURE ? array_of_resource(resource).item : resource->type;
    uint64_t narrowest = type ? narrowest_float(type) : 0;
    uint32_t bits = suspect_bits(narrowest), high_bits = bits << 16,
             low_bits = narrowest == 2 ? bits : high_bits;
    size_t step = narrowest == 2 ? 2 : 4;
    for (size_t start = 0; narrowest && start < size && so_far != HAS_NAN; start += BLOCK_BYTES) {
        size_t end = size - start < BLOCK_BYTES ? size : start + BLOCK_BYTES;
        if (end - start == BLOCK_BYTES && !has_suspect(piece + start, high_bits, low_bits)) {
            continue;
        }
        for (size_t at = start + step; at <= end; at += step) {
            bool is_suspect = ((uint32_t)(piece[at - 1] << 8 | piece[at - 2]) & bits) == bits;
            const WgslType *scalar =
                is_suspect ? float_ending_at(type, (offset + at - 1) % type->size) : NULL;
            double number = scalar && at >= scalar->size ? wgsl_load(scalar, piece + at - scalar->size) : 0;
            if (isnan(number)) {
                return HAS_NAN;
            }
            so_far = isinf(number) ? HAS_INFINITY : so_far;
        }
    }
    return so_far;
}
