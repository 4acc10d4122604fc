// What round and faceted spheres share.

// Centre and radius in view space. A far sphere keeps the size of a pixel.
fn ball_of(shape: Shape) -> vec4f {
    let centre = to_view(shape.a);
    return vec4f(centre, max(shape.radius * view.scale, 0.6 * pixel_at(centre)));
}

fn ball_light(normal: vec3f, to_eye: vec3f) -> f32 {
    let gloss = pow(max(dot(normal, normalize(SUN + to_eye)), 1e-3), 32.0);
    return 0.2 + 0.7 * max(dot(normal, SUN), 0.0) + 0.3 * gloss;
}
