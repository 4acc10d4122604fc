// The points start in strands, each a piece of one solution, which the flow then frays.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= POINTS) { return; }
    random_seed(id.x / STRAND);
    var orbit = Orbit(vec3f(0.0, 0.0, 25.0) + 8.0 * random_normal3(), 0.0, random_direction3());
    for (var i = 0; i < 150; i++) { orbit = advanced(orbit, 0.02); }
    for (var i = 0; i < 16; i++) { orbit = advanced(orbit, 0.012 * f32(id.x % STRAND) / STRAND); }
    Orbits[id.x] = orbit;
}
