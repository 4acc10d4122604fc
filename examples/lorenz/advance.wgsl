fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= POINTS) { return; }
    var orbit = advanced(Orbits[id.x], Params.pace * orrery.dt);
    if (Run.elapsed <= SETTLE) { orbit.growth = 0.0; }
    Orbits[id.x] = orbit;

    let speed = length(rates(mat2x3f(orbit.place, orbit.nudge))[0]);
    let head = f32(id.x % STRAND) / STRAND;
    write_Dust(id.x, orbit.place.xzy, (0.1 + 2.0 * head * head) * srgb_to_linear(plasma(0.98 - speed / 300.0)));
}
