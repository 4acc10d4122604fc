fn corner(index: u32, shift: f32) -> vec4f {
    return vec4f(f32(index & 1u) - 0.5 + shift, f32(index >> 1u) - 0.5 + shift, 0.5, 1.0);
}

fn shade(pixel: vec4f, alpha: f32) -> vec4f {
    return vec4f(pixel.xy / orrery.resolution, 0.3, alpha);
}
