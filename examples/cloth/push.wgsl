fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= COLUMNS * ROWS) { return; }
    let miss = cross(Cloth[id.x].place - Poke.origin, Poke.direction);
    Cloth[id.x].velocity += 8.0 * exp(-dot(miss, miss) / 0.1) * Poke.direction;
}
