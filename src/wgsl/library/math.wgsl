// Constants and periodic boundaries.

const PI = 3.141592653589793;
const TAU = 6.283185307179586;

// The wraps give 0 <= result < period for any value and a positive period.

fn wrap_vec3i(value: vec3i, period: vec3i) -> vec3i {
    // Folding negative values onto -1 - value keeps the remainder unsigned, which is quick and right everywhere.
    let sign = value >> vec3u(31u);
    let remainder = vec3i(vec3u(value ^ sign) % vec3u(period));
    return (remainder ^ sign) + (period & sign);
}

fn wrap_vec2i(value: vec2i, period: vec2i) -> vec2i {
    return wrap_vec3i(value.xyy, period.xyy).xy;
}

fn wrap(value: i32, period: i32) -> i32 {
    return wrap_vec3i(vec3i(value), vec3i(period)).x;
}

fn wrap_vec3f(value: vec3f, period: vec3f) -> vec3f {
    let rough = value - period * floor(value / period);
    // Rounding can leave it just outside at either end.
    let raised = select(rough, rough + period, rough < vec3f(0.0));
    let wrapped = select(raised, vec3f(0.0), (raised >= period) | (raised < vec3f(0.0)));
    return select(wrapped, value, (value >= vec3f(0.0)) & (value < period));
}

fn wrap_vec2f(value: vec2f, period: vec2f) -> vec2f {
    return wrap_vec3f(value.xyy, period.xyy).xy;
}

fn wrap_f32(value: f32, period: f32) -> f32 {
    return wrap_vec3f(vec3f(value), vec3f(period)).x;
}
