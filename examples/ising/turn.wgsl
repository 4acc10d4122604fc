fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= W || id.y >= H) { return; }
    if (distance(vec2f(id.xy), Tally.spot) < 0.12 * H) { Spins[id.x + W * id.y] *= -1; }
}
