// out: 36 9 3 4 2 63 10 5 1 12 0 3
const COUNT = 9u;
fn find(wanted: i32) -> i32 {
    for (var i = 0; i < 4; i++) { if i * i == wanted { return i; } }
    return -1;
}

fn main() {
    var cells: array<i32, COUNT>;
    for (var i = 0u; i < COUNT; i++) { cells[i] = i32(i) * params.one; }
    for (var i = 8; i >= 0; i -= 1) { out[0] += cells[i]; }
    for (var i = 0; i < 3; i++) { for (var j = 0; j < 3; j = j + 1) { out[1]++; } }
    for (var i = 0; i < 9; i++) { if cells[i] == 3 { break; } out[2]++; }
    for (var i = 0; i < 9; i++) { if i % 2 == 1 { continue; } if i > 5 { break; } out[3] += i32(i > 0) * 2; }
    out[4] = find(4);
    for (var stride = 32u; stride > 0u; stride >>= 1u) { out[5] += i32(stride); }
    // Harmless at run time, but errors if the counter were made a constant.
    for (var i = 0u; i < 10u; i++) {
        if i < 9u && i > 0u { cells[i] = cells[i - 1u] + 8 / i32(i); }
        out[6] += i32((i + 0xffffffffu) * 0x80000000u >= 0u);
    }
    for (var i = 0; i < 9; i++) { out[7]++; i++; }
    for (var i = 0; i < 2; i++) { switch i { case 0: { continue; } default: { break; } } out[8]++; }
    let bound = 3;
    for (var i = 0; i < bound; i++) { switch i { case 1: { break; } default: { out[9] += 6; } } }
    for (var i = 0; i < 0; i++) { out[10]++; }
    for (var i = 0; i < 3; i++) { for (var j = 0; j < i; j++) { if j > 5 { break; } out[11]++; } }
}
