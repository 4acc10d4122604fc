// Smooth noise between -1 and 1, with features one unit across. It depends on the position alone.

// The weight of a lattice point at `offset` from it along each axis, and the weight's derivative.
fn orrery_noise_weight(offset: vec3f) -> vec3f {
    let t = 1.0 - abs(offset);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

fn orrery_noise_weight_slope(offset: vec3f) -> vec3f {
    let t = 1.0 - abs(offset);
    return -30.0 * t * t * offset * abs(offset);
}

fn orrery_noise_corner(index: u32) -> vec3i {
    return vec3i((vec3u(index) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
}

// Two dimensions are the plane z = 0, where only four corners count.
fn orrery_value_noise(position: vec3f, corners: u32) -> f32 {
    let cell = floor(position);
    var sum = 0.0;
    for (var index = 0u; index < 8u; index++) {
        if (index < corners) {
            let corner = orrery_noise_corner(index);
            let weight = orrery_noise_weight(position - cell - vec3f(corner));
            sum += weight.x * weight.y * weight.z * unit_float(hash(vec3u(vec3i(cell) + corner)));
        }
    }
    return 2.0 * sum - 1.0;
}

// The gradient in xyz and the value in w. Each `field` is an unrelated noise.
fn orrery_gradient_noise(position: vec3f, corners: u32, field: u32) -> vec4f {
    let cell = floor(position);
    var sum = vec4f(0.0);
    for (var index = 0u; index < 8u; index++) {
        if (index < corners) {
            let corner = orrery_noise_corner(index);
            let offset = position - cell - vec3f(corner);
            let bits = hash(hash(vec3u(vec3i(cell) + corner)) + field);
            let slope = select(orrery_sphere_point(bits, bits << 16u), vec3f(orrery_circle_point(bits), 0.0), corners == 4u);
            let height = dot(slope, offset);
            let weight = orrery_noise_weight(offset);
            sum += weight.x * weight.y * weight.z * vec4f(slope, height);
            sum += vec4f(height * orrery_noise_weight_slope(offset) * weight.yzx * weight.zxy, 0.0);
        }
    }
    // With unit slopes the extreme is half the cell's diagonal.
    return sum * select(2.0 / sqrt(3.0), sqrt(2.0), corners == 4u);
}

fn orrery_fbm(position: vec3f, corners: u32, octaves: u32) -> f32 {
    var sum = 0.0;
    var total = 0.0;
    var amplitude = 1.0;
    var scaled = position;
    // Further octaves are below an f32's precision.
    for (var octave = 0u; octave < clamp(octaves, 1u, 24u); octave++) {
        sum += amplitude * orrery_gradient_noise(scaled, corners, octave).w;
        total += amplitude;
        amplitude *= 0.5;
        // The shift keeps the octaves' lattices, where each is zero, apart.
        scaled = 2.0 * scaled + vec3f(0.37, 0.61, select(0.83, 0.0, corners == 4u));
    }
    return sum / total;
}

fn value_noise(position: vec2f) -> f32 {
    return orrery_value_noise(vec3f(position, 0.0), 4u);
}

fn value_noise(position: vec3f) -> f32 {
    return orrery_value_noise(position, 8u);
}

fn noise(position: vec2f) -> f32 {
    return orrery_gradient_noise(vec3f(position, 0.0), 4u, 0u).w;
}

fn noise(position: vec3f) -> f32 {
    return orrery_gradient_noise(position, 8u, 0u).w;
}

fn fbm(position: vec2f, octaves: u32) -> f32 {
    return orrery_fbm(vec3f(position, 0.0), 4u, octaves);
}

fn fbm(position: vec3f, octaves: u32) -> f32 {
    return orrery_fbm(position, 8u, octaves);
}

// Flows without divergence. In two dimensions the stream function is noise.
fn curl_noise(position: vec2f) -> vec2f {
    let gradient = orrery_gradient_noise(vec3f(position, 0.0), 4u, 0u);
    return vec2f(gradient.y, -gradient.x);
}

fn curl_noise(position: vec3f) -> vec3f {
    let x = orrery_gradient_noise(position, 8u, 0u);
    let y = orrery_gradient_noise(position, 8u, 1u);
    let z = orrery_gradient_noise(position, 8u, 2u);
    return vec3f(z.y - y.z, x.z - z.x, y.x - x.y);
}
