// Colours and colour maps. Self-contained, because the built-in drawing shaders include it too.

// rgb(0xff8000) is orange.
fn rgb(hex: u32) -> vec3f {
    return unpack4x8unorm(hex).zyx;
}

// Hue is in turns, and wraps.
fn hsv(hue: f32, saturation: f32, value: f32) -> vec3f {
    let pure = saturate(abs(fract(hue + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
    return value * mix(vec3f(1.0), pure, saturation);
}

fn srgb_to_linear(color: vec3f) -> vec3f {
    return select(pow((max(color, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn linear_to_srgb(color: vec3f) -> vec3f {
    let curve = 1.055 * pow(max(color, vec3f(0.0031308)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, color * 12.92, color <= vec3f(0.0031308));
}

// The maps take 0 to 1, clamped, to sRGB. Each is a minimax fit of degree 11 to Matplotlib's table, in powers of 2t - 1.
// viridis, magma, inferno and plasma are by Nathaniel Smith, Stefan van der Walt and Eric Firing; turbo is by
// Anton Mikhailov; coolwarm is by Kenneth Moreland.
fn orrery_color_polynomial(t: f32, low: mat4x3f, middle: mat4x3f, high: mat4x3f) -> vec3f {
    let x = 2.0 * saturate(t) - 1.0;
    let powers = vec4f(1.0, x, x * x, x * x * x);
    let x4 = powers.z * powers.z;
    return saturate(low * powers + x4 * (middle * powers + x4 * (high * powers)));
}

fn viridis(t: f32) -> vec3f {
    return orrery_color_polynomial(t,
        mat4x3f(0.1264, 0.5650, 0.5513, -0.1442, 0.4787, -0.0641,
                0.5723, 0.0079, -0.3509, 1.9916, -0.2125, -0.8620),
        mat4x3f(1.0027, -0.2680, 0.2495, -5.1740, 1.1484, 3.1995,
                -3.0014, 0.2727, -1.0543, 8.1724, -2.7038, -6.6457),
        mat4x3f(3.0525, -0.1734, 1.0408, -6.4425, 2.7125, 6.5270,
                -1.1241, 0.0504, -0.1978, 1.9598, -0.9727, -2.2474));
}

fn magma(t: f32) -> vec3f {
    return orrery_color_polynomial(t,
        mat4x3f(0.7133, 0.2115, 0.4797, 0.8391, 0.2406, -0.2314,
                -0.0577, 0.3971, -0.7790, -1.0702, 1.9456, -0.3396),
        mat4x3f(-1.2361, -0.6315, 4.3798, 2.2539, -6.4009, 5.2059,
                2.2499, 2.6935, -10.5308, -2.9923, 9.8756, -9.2257),
        mat4x3f(-1.5922, -4.0528, 10.6682, 2.0186, -7.0567, 6.9798,
                0.4155, 1.8820, -3.8398, -0.5562, 1.8912, -2.0213));
}

fn inferno(t: f32) -> vec3f {
    return orrery_color_polynomial(t,
        mat4x3f(0.7333, 0.2113, 0.3285, 0.7495, 0.3858, -0.3612,
                -0.3049, 0.6539, -0.2212, -0.7655, 0.8282, -1.3433),
        mat4x3f(0.1653, -2.3139, -2.0906, 1.8940, -2.0979, 6.5545,
                -0.7137, 6.4888, 8.4045, -3.1034, 2.1233, -7.8871),
        mat4x3f(0.7024, -7.4860, -10.3351, 2.3082, -0.5642, 4.3934,
                -0.0862, 2.9486, 4.2535, -0.5893, -0.1761, -1.0407));
}

fn plasma(t: f32) -> vec3f {
    return orrery_color_polynomial(t,
        mat4x3f(0.7966, 0.2780, 0.4721, 0.4613, 0.5352, -0.4389,
                -0.2349, 0.0150, 0.0450, 0.2526, 0.7608, -0.3268),
        mat4x3f(-0.0961, -0.0693, -0.3253, -1.1858, -3.9112, 3.3523,
                0.0689, 2.0239, -0.8550, 2.3802, 6.8932, -7.9022),
        mat4x3f(0.0448, -3.1554, 2.1602, -2.4241, -5.3545, 8.2984,
                -0.0835, 1.4126, -1.1655, 0.9606, 1.5491, -3.1812));
}

fn turbo(t: f32) -> vec3f {
    return orrery_color_polynomial(t,
        mat4x3f(0.6371, 0.9869, 0.2502, 1.6443, -0.2829, -0.7757,
                -1.8767, -1.6358, 3.0622, -2.9987, 0.5054, 0.9053),
        mat4x3f(12.0461, 0.4501, -12.2601, -4.6067, -2.3474, -8.3636,
                -28.9432, 0.9111, 23.2944, 20.4541, 6.1336, 24.3990),
        mat4x3f(28.9297, -0.7259, -22.3782, -22.3974, -6.3167, -25.2396,
                -10.4706, 0.0529, 8.1668, 8.0492, 2.2800, 8.9639));
}

fn coolwarm(t: f32) -> vec3f {
    return orrery_color_polynomial(t,
        mat4x3f(0.8665, 0.8605, 0.8638, 0.5112, -0.0949, -0.6371,
                -0.3956, -1.2039, -0.6434, -0.6614, 0.2880, 0.6821),
        mat4x3f(-0.4555, 2.2719, 0.9641, 1.4052, -1.9503, -1.0323,
                1.3610, -4.8058, -2.0600, -2.3912, 4.7444, 1.4669),
        mat4x3f(-1.4741, 5.1339, 2.1294, 2.0283, -4.7119, -1.1068,
                0.5666, -2.1037, -0.8033, -0.6541, 1.5832, 0.3256));
}
