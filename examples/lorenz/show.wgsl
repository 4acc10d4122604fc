// A strand is the orbit's next quarter of a unit of time. It brightens towards its head, and is blue where it is fast.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= ORBITS) { return; }
    var orbit = Orbits[id.x];
    for (var i = 0u; i < STRAND; i++) {
        let speed = length(rates(mat2x3f(orbit.place, orbit.nudge))[0]);
        let head = f32(i) / STRAND;
        let color = (0.1 + 2.0 * head * head) * srgb_to_linear(plasma(0.98 - speed / 300.0));
        write_Strands(id.x * STRAND + i, orbit.place.xzy, color);
        orbit = advanced(orbit, 0.25 / STRAND);
    }
}
