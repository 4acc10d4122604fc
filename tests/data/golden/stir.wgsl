// Whole numbers only, so that every device gives the same.
@compute @workgroup_size(1)
fn main() {
    for (var i = 0u; i < 8u; i++) {
        cells[i] = last[(i + 1u) % 8u] * params.gain + older[i] + params.bias + u32(random() * 1024.0) + u32(params.time * 4.0);
        let under = textureLoad(painted, vec2u((i + 3u) % 8u, 0u), 0).x;
        textureStore(paint, vec2u(i, 0u), vec4u(under * 5u + cells[i]));
        result.sum = result.sum * 31u + cells[i];
        result.paint ^= under;
    }
    result.time = params.time;
}
