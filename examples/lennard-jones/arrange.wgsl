fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= ATOMS) { return; }
    let site = vec3f(vec3u(id.x, id.x / SIDE, id.x / (SIDE * SIDE)) % SIDE);
    Atoms[id.x] = Atom((site + 0.5) / SIDE * box(), 0.0, sqrt(Params.temperature) * random_normal3(), 0.0);
}
