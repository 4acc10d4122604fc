const LIFE = 120; // frames

// Tracers ride the flow. Each trails a piece of its streamline, so that even the slow corner eddies show.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= TRACERS) { return; }
    let age = (orrery.step + id.x) % LIFE;
    var place = Tracers[id.x];
    if (age == 0u || orrery.step == 0u) { place = vec2f(random(), random()); }
    let dt = 0.005;
    place += dt * velocity(place + 0.5 * dt * velocity(place));
    Tracers[id.x] = place;

    for (var i = 0u; i < TAIL; i++) {
        let u = velocity(place);
        let back = saturate(place - 0.008 * u / pow(length(u) + 1e-6, 0.8)) - place;
        let alpha = 0.75 * sin(PI * f32(age) / LIFE) * (1.0 - f32(i) / TAIL);
        write_Streaks(id.x * TAIL + i, vec3f(32.0 * place - 16.0, 0.0), vec3f(32.0 * back, 0.0), 0.0, vec4f(1.0, 0.93, 0.85, alpha));
        place += back;
    }
}
