// The spins and the bonds of one row. Integers add up the same in any order.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= H) { return; }
    var sums = vec2i(0);
    for (var c = vec2i(0, i32(id.x)); c.x < W; c.x++) {
        sums += Spins[site(c)] * vec2i(1, Spins[site(c + vec2i(1, 0))] + Spins[site(c + vec2i(0, 1))]);
    }
    atomicAdd(&Sums[0], sums.x);
    atomicAdd(&Sums[1], sums.y);
}
