// Fills a picture, by a compute or a render pass. Another file supplies `read_pixel`, which does the reading
// that every pixel needs and has no branches, and `final_color`, which does the rest.

@group(1) @binding(0) var picture: Picture;

fn put_pixel(pixel: vec2u, read: vec4f) {
    textureStore(picture, pixel, final_color(pixel, read));
}

// Four pixels to a thread keep enough reads in flight to use the memory's whole speed.
@compute @workgroup_size(32, 4)
fn store(@builtin(global_invocation_id) id: vec3u) {
    let last = textureDimensions(picture) - 1u;
    let x = min(id.x, last.x);
    let y = min(4u * id.y + vec4u(0u, 1u, 2u, 3u), last.yyyy);
    let read = mat4x4f(read_pixel(vec2u(x, y.x)), read_pixel(vec2u(x, y.y)),
                       read_pixel(vec2u(x, y.z)), read_pixel(vec2u(x, y.w)));
    put_pixel(vec2u(x, y.x), read[0]);
    put_pixel(vec2u(x, y.y), read[1]);
    put_pixel(vec2u(x, y.z), read[2]);
    put_pixel(vec2u(x, y.w), read[3]);
}

@fragment
fn draw(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return final_color(vec2u(at.xy), read_pixel(vec2u(at.xy)));
}
