// From a random start, each orbit is given time to fall onto the attractor, and its nudge to turn the way that grows fastest.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= ORBITS) { return; }
    var orbit = Orbit(vec3f(0.0, 0.0, 25.0) + 8.0 * random_normal3(), 0.0, random_direction3());
    for (var i = 0; i < 1000; i++) { orbit = advanced(orbit, 0.015); }
    Orbits[id.x] = Orbit(orbit.place, 0.0, orbit.nudge);
}
