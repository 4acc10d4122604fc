// Scalars as they lie in memory.
#include "wgsl/layout.h"

#include <math.h>
#include <string.h>

static double from_half(uint16_t bits) {
    int exponent = (bits >> 10) & 31;
    int fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(fraction + 1024, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static uint16_t to_half(double number) {
    unsigned sign = signbit(number) ? 0x8000 : 0;
    double size = fabs(number);
    if (!(size < 65520)) {
        return (uint16_t)(sign | (isnan(size) ? 0x7e00 : 0x7c00));
    }
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    return (uint16_t)(sign |
                      (((unsigned)(exponent + 14) << 10) + (unsigned)rint(ldexp(size, 10 - exponent))));
}

typedef union Bits {
    double f64;
    float f32;
    int32_t i32;
    uint32_t u32;
    uint16_t f16;
} Bits;

double wgsl_load(const WgslType *scalar, const void *bytes) {
    Bits bits = {0};
    memcpy(&bits, bytes, (size_t)scalar->size);
    switch (wgsl_scalar_of(scalar)->kind) {
    case WGSL_F64:
        return bits.f64;
    case WGSL_F32:
        return bits.f32;
    case WGSL_F16:
        return from_half(bits.f16);
    case WGSL_I32:
        return bits.i32;
    default:
        return bits.u32;
    }
}

bool wgsl_store(const WgslType *scalar, void *bytes, double number) {
    Bits bits = {0};
    WgslKind kind = wgsl_scalar_of(scalar)->kind;
    if (kind == WGSL_F64) {
        bits.f64 = number;
    } else if (kind == WGSL_F32) {
        bits.f32 = (float)number;
    } else if (kind == WGSL_F16) {
        bits.f16 = to_half(number);
    } else if (number != trunc(number) || number < (kind == WGSL_I32 ? INT32_MIN : 0) ||
               number > (kind == WGSL_I32 ? INT32_MAX : UINT32_MAX)) {
        return false;
    } else {
        bits.u32 = (uint32_t)(int64_t)number;
    }
    memcpy(bytes, &bits, (size_t)scalar->size);
    return true;
}

WgslFit wgsl_fit(const WgslType *scalar, double number) {
    WgslKind kind = wgsl_scalar_of(scalar)->kind;
    double size = fabs(number);
    if (kind == WGSL_I32 || kind == WGSL_U32) {
        return wgsl_store(scalar, &(uint32_t){0}, number) ? WGSL_FITS : WGSL_TOO_LARGE;
    }
    if ((kind != WGSL_F32 && kind != WGSL_F16) || !isfinite(number) || size == 0) {
        return WGSL_FITS;
    }
    if (size >= (kind == WGSL_F16 ? 65520 : 0x1.ffffffp127)) {
        return WGSL_TOO_LARGE;
    }
    // GPUs take an f32 below the smallest normal one for 0.
    return size < (kind == WGSL_F16 ? 0x1p-24 : 0x1.fffffep-127) ? WGSL_TOO_SMALL : WGSL_FITS;
}

double wgsl_rounded(const WgslType *scalar, double number) {
    if (scalar->kind == WGSL_F16) {
        return from_half(to_half(number));
    }
    return scalar->kind == WGSL_F32 ? (float)number : number;
}
