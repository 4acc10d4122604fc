@compute @workgroup_size(1)
fn main() {
    var sums = vec2f(0.0);
    for (var y = 0; y < H; y++) { sums += Rows[y]; }
    Result = Measures(sums.x, sums.y);
}
