// Constants, periodic boundaries, and tests for what is not a number.

const PI = 3.141592653589793;
const TAU = 6.283185307179586;

// The wraps give 0 <= result < period for any value and a positive period.

@componentwise fn wrap(value: i32, period: i32) -> i32 {
    // Folding negative values onto -1 - value keeps the remainder unsigned, which is quick and right everywhere.
    let sign = value >> 31u;
    return (i32(u32(value ^ sign) % u32(period)) ^ sign) + (period & sign);
}

@componentwise @each(T, f32, f64) fn wrap(value: T, period: T) -> T {
    let rough = value - period * floor(value / period);
    // Rounding can leave it just outside at either end.
    let raised = select(rough, rough + period, rough < 0.0);
    let wrapped = select(raised, 0.0, (raised >= period) | (raised < 0.0));
    return select(wrapped, value, (value >= 0.0) & (value < period));
}

// These look at the bits, because a driver may take for granted that every float is finite.

@componentwise @each(T, f16, f32) fn is_nan(value: T) -> bool {
    return (bitcast<u32>(f32(value)) & 0x7fffffffu) > 0x7f800000u;
}

@componentwise fn is_nan(value: f64) -> bool {
    return (bitcast<u64>(value) << 1u) > (u64(0xffe00000u) << 32u);
}

@componentwise @each(T, f16, f32) fn is_finite(value: T) -> bool {
    return (bitcast<u32>(f32(value)) & 0x7fffffffu) < 0x7f800000u;
}

@componentwise fn is_finite(value: f64) -> bool {
    return (bitcast<u64>(value) << 1u) < (u64(0xffe00000u) << 32u);
}
