// The velocity, in lid speeds, at a place in the unit square. Y is up.
fn velocity(place: vec2f) -> vec2f {
    let at = clamp(place * N - 0.5, vec2f(0.0), vec2f(N - 1.001));
    let i = u32(at.x) + N * u32(at.y);
    let t = fract(at);
    return mix(mix(Flow[i], Flow[i + 1], t.x), mix(Flow[i + N], Flow[i + N + 1], t.x), t.y);
}
