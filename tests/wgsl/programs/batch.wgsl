// out: 124750 4950 5050 1683 -5050 625 20 0 7 10 77
// Loops that are too long to unroll whole, or of unknown length.
var<private> limit = 100;
fn lower() { limit = 10; }

fn main() {
    let n = 100 * params.one;
    for (var i = 0; i < 500; i++) { out[0] += i; }
    for (var i = 0; i < n; i++) { out[1] += i; }
    for (var i = 1; i <= n; i++) { out[2] += i; }
    for (var i = 0u; i < u32(n); i += 3u) { out[3] += i32(i); }
    for (var i = -1; i >= -n; i--) { out[4] += i; }
    for (var i = 0; i < n; i++) {
        if i == 50 { break; }
        if i % 2 == 0 { continue; }
        out[5] += i;
    }
    var shrinking = 40;
    for (var i = 0; i < shrinking; i++) { shrinking--; out[6]++; }
    for (var i = n; i < 0; i++) { out[7]++; }
    for (var i = 2147483640; i < 2147483547 + n; i++) { out[8]++; }
    for (var i = 0; i < limit; i++) { lower(); out[9]++; }
    for (var i = 0; i < 1000; i += i / 16 + 1) { out[10]++; }
}
