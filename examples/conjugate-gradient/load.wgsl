// With x = 0, the residual is the load: an even pressure, and a spiral of spots that push and pull.
@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = vec2f(f32(id.x % ROW), f32(id.x / ROW)) / N - 0.5;
    var load = Params.pressure;
    for (var i = 0.0; i < Params.spots; i += 1.0) {
        let angle = 2.4 * i + 3.0 * sin(Params.pattern) * sqrt(i / Params.spots) + Params.pattern;
        let away = place - 0.42 * sqrt((i + 0.3) / Params.spots) * vec2f(cos(angle), sin(angle));
        load += 330.0 * cos(PI * i) * exp(-dot(away, away) / 0.0009);
    }
    let r = select(0.0, load / (N * N), is_inside(id.x));
    if (id.x < NODES) { R[id.x] = r; }
    leave_part(id.x, r * r);
}
