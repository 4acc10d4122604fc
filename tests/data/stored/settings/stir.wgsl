// Whole numbers only, so that every device gives the same.
@compute @workgroup_size(1)
fn main() {
    for (var i = 0u; i < u32(SIDE) * 2u; i++) {
        Grid[i] = last[i] * 3u + i + Params.gain + u32(Params.shift.x + Params.shift.y + Params.time * 2.0 + random() * 64.0);
        Bodies[1].id = Bodies[1].id * 31u + Grid[i];
    }
    Bodies[0].place += Places[1];
    Bodies[0].tags[1] += vec2u(orrery.step, u32(orrery.pointer.x * 8.0));
    textureStore(Paint, vec2u(1, 0), vec4f(1, 0, 1, 0));
}
