// The box is drawn one unit wide. Free atoms are small and blue, and the tightly bound are golden.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= ATOMS) { return; }
    let bound = saturate(-Atoms[id.x].energy / 6.0);
    let color = mix(vec3f(0.15, 0.45, 1.0), 1.5 * srgb_to_linear(plasma(bound)), smoothstep(0.0, 0.3, bound));
    let place = Atoms[id.x].place / box() - 0.5;
    let haze = exp(2.2 * (dot(place, normalize(Camera.eye)) - 0.25));
    write_Balls(id.x, place, mix(0.2, 0.6, smoothstep(0.0, 0.45, bound)) / box(), haze * color);

    if (id.x >= 12u) { return; }
    var corner = vec3f(-0.5);
    var along = vec3f(0.0);
    along[id.x % 3] = 1.0;
    corner[(id.x + 1) % 3] += f32(id.x / 3 % 2);
    corner[(id.x + 2) % 3] += f32(id.x / 6);
    write_Edges(id.x, corner, along, 0.0, vec3f(0.12, 0.17, 0.32));
}
