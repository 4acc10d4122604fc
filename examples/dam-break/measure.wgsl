@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
    var sum = 0.0;
    for (var i = lane; i < W * H; i += 256) { sum += Water[i].x; }
    let volume = workgroup_sum(sum) * CELL * CELL;
    let middle = water(SIZE / 2);
    if (lane == 0u) { Result = Measures(middle.x, middle.y / middle.x, volume); }
}
