fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= PIXELS || id.y >= PIXELS) { return; }
    let place = (vec2f(id.xy) + 0.5) / PIXELS;
    Speed[id.x + PIXELS * id.y] = length(velocity(vec2f(place.x, 1.0 - place.y)));
}
