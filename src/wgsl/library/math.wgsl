// Constants and periodic boundaries.

const PI = 3.141592653589793;
const TAU = 6.283185307179586;

// The wraps give 0 <= result < period for any value and a positive period.

fn wrap(value: vec3i, period: vec3i) -> vec3i {
    // Folding negative values onto -1 - value keeps the remainder unsigned, which is quick and right everywhere.
    let sign = value >> vec3u(31u);
    let remainder = vec3i(vec3u(value ^ sign) % vec3u(period));
    return (remainder ^ sign) + (period & sign);
}

fn wrap(value: vec2i, period: vec2i) -> vec2i {
    return wrap(value.xyy, period.xyy).xy;
}

fn wrap(value: i32, period: i32) -> i32 {
    return wrap(vec3i(value), vec3i(period)).x;
}

fn wrap(value: vec3f, period: vec3f) -> vec3f {
    let rough = value - period * floor(value / period);
    // Rounding can leave it just outside at either end.
    let raised = select(rough, rough + period, rough < vec3f(0.0));
    let wrapped = select(raised, vec3f(0.0), (raised >= period) | (raised < vec3f(0.0)));
    return select(wrapped, value, (value >= vec3f(0.0)) & (value < period));
}

fn wrap(value: vec2f, period: vec2f) -> vec2f {
    return wrap(value.xyy, period.xyy).xy;
}

fn wrap(value: f32, period: f32) -> f32 {
    return wrap(vec3f(value), vec3f(period)).x;
}

fn wrap(value: vec2i, period: i32) -> vec2i {
    return wrap(value, vec2i(period));
}

fn wrap(value: vec3i, period: i32) -> vec3i {
    return wrap(value, vec3i(period));
}

fn wrap(value: vec2f, period: f32) -> vec2f {
    return wrap(value, vec2f(period));
}

fn wrap(value: vec3f, period: f32) -> vec3f {
    return wrap(value, vec3f(period));
}
