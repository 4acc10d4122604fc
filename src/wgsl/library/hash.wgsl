// Stateless hashes: the same input gives the same bits on every device, whatever the seed.

// A bijection. The shifts and multipliers are Chris Wellons's `lowbias32`; the offset moves its fixed point from 0.
fn hash(value: u32) -> u32 {
    var bits = value + 0x9e3779b9u;
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

fn hash(value: vec2u) -> u32 {
    return hash(value.x ^ hash(value.y));
}

fn hash(value: vec3u) -> u32 {
    return hash(value.x ^ hash(value.yz));
}

// The top 24 bits as a number from 0 up to, and never, 1.
fn unit_float(bits: u32) -> f32 {
    return f32(bits >> 8u) * (1.0 / 16777216.0);
}

fn orrery_circle_point(bits: u32) -> vec2f {
    // WGSL promises the accuracy of sin and cos only from -pi to pi.
    let angle = (unit_float(bits) - 0.5) * TAU;
    return vec2f(cos(angle), sin(angle));
}

fn orrery_sphere_point(angle_bits: u32, height_bits: u32) -> vec3f {
    let height = 2.0 * unit_float(height_bits) - 16777215.0 / 16777216.0;
    return vec3f(orrery_circle_point(angle_bits) * sqrt(1.0 - height * height), height);
}

fn orrery_threefry_round(words: vec4u, rotation: vec2u) -> vec4u {
    let sums = words.xz + words.yw;
    let mixed = ((words.yw << rotation) | (words.yw >> (32u - rotation))) ^ sums;
    return vec4u(sums.x, mixed.y, sums.y, mixed.x);
}

fn orrery_threefry_rounds(words: vec4u, left: vec4u, right: vec4u) -> vec4u {
    let first = orrery_threefry_round(words, vec2u(left.x, right.x));
    let second = orrery_threefry_round(first, vec2u(left.y, right.y));
    let third = orrery_threefry_round(second, vec2u(left.z, right.z));
    return orrery_threefry_round(third, vec2u(left.w, right.w));
}

// Threefry-4x32-13 (Salmon, Moraes, Dror and Shaw, 2011): for each key, a bijection of 128 bits.
fn threefry(counter: vec4u, key: vec4u) -> vec4u {
    const left = vec4u(10u, 11u, 13u, 23u);
    const right = vec4u(26u, 21u, 27u, 5u);
    let parity = 0x1bd11bdau ^ key.x ^ key.y ^ key.z ^ key.w;
    var words = orrery_threefry_rounds(counter + key, left, right) + vec4u(key.yzw, parity + 1u);
    words = orrery_threefry_rounds(words, vec4u(6u, 17u, 25u, 18u), vec4u(20u, 11u, 10u, 20u));
    words = orrery_threefry_rounds(words + vec4u(key.zw, parity, key.x + 2u), left, right);
    return orrery_threefry_round(words + vec4u(key.w, parity, key.x, key.y + 3u), vec2u(6u, 20u)).xwzy;
}
