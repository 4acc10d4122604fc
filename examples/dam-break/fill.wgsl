// The dam stood three tenths of the way along. A cell with no depth is solid.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= W || id.y >= H) { return; }
    let depth = mix(Params.low, Params.high, saturate(0.3 * W - f32(id.x)));
    Water[id.x + W * id.y] = vec3f(select(depth, 0.0, is_solid(vec2i(id.xy))), 0.0, 0.0);
}
