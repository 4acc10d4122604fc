fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= W || id.y >= H) { return; }
    let i = id.x + W * id.y;
    let away = centre(vec2i(id.xy)) - Drop.at;
    if (Water[i].x > 0.0 && Water[i].x < 0.7) { Water[i].x += 0.3 * exp(-dot(away, away) / 0.015); }
}
