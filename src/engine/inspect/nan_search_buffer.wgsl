// A place counts two bytes. The host supplies `float_at(byte)`: the size of the float that starts there, or 0.
@group(0) @binding(2) var<storage> scanned: array<u32>;

fn item_count() -> u32 {
    return arrayLength(&scanned);
}

fn inspect(word: u32) {
    let bits = scanned[word];
    if (float_at(4u * word) == 4u) {
        note(2u * word, bits);
    }
    if (float_at(4u * word) == 8u) {
        note_double(2u * word, bits, scanned[word + 1u]);
    }
    if (float_at(4u * word) == 2u) {
        note_half(2u * word, bits);
    }
    if (float_at(4u * word + 2u) == 2u) {
        note_half(2u * word + 1u, bits >> 16u);
    }
}
