// A place counts channels. The host supplies `Texture`, `CHANNELS`, `size()` and `texel(at)`.
@group(0) @binding(2) var scanned: Texture;

fn item_count() -> u32 {
    return size().x * size().y * size().z;
}

fn inspect(item: u32) {
    let row = item / size().x;
    let bits = bitcast<vec4u>(texel(vec3u(item % size().x, row % size().y, row / size().y)));
    for (var channel = 0u; channel < CHANNELS; channel++) {
        note(item * CHANNELS + channel, bits[channel]);
    }
}
