// The horizontal velocity on the vertical centre line: u across and y up.
fn profile(y: f32) -> vec3f { return vec3f(velocity(vec2f(0.5, y)).x, y, 0.0); }

fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= N) { return; }
    let here = profile(f32(id.x) / N);
    write_Curve(id.x, here, profile(f32(id.x + 1) / N) - here, 0.004, rgb(0xff9a5c));

    if (id.x >= ROWS) { return; }
    let row = Ghia.rows[id.x];
    let is_tabled = vec3f(vec3f(100.0, 400.0, 1000.0) == vec3f(Params.reynolds));
    write_Dots(id.x, vec3f(dot(row.yzw, is_tabled), row.x / 128.0, 0.02), 0.011 * length(is_tabled), vec3f(1.0));
    Result.u[id.x] = profile(row.x / 128.0).x;
    if (id.x == 0u) { Result.time = f32(orrery.step + 1) * STEPS * LID / N; }
}
