// Copies a picture, making it opaque. See output.wgsl.

@group(0) @binding(0) var original: texture_2d<f32>;

fn read_pixel(pixel: vec2u) -> vec4f {
    return textureLoad(original, pixel, 0);
}

fn final_color(pixel: vec2u, color: vec4f) -> vec4f {
    return vec4f(color.rgb, 1.0);
}
