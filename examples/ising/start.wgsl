fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= W || id.y >= H) { return; }
    Spins[id.x + W * id.y] = select(-1, 1, Params.ordered != 0.0 || random() < 0.5);
}
