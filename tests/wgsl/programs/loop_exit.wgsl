// out: 7 15 8 7 6 5 4 3 2 1 8 7 6 5 4 3 2 1
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) lane: u32) {
    out[1] = 15;
    var h = 0;
    var k = 7;
    while (k >= (h & 15)) { h += 7; k -= 3; }
    out[0] = h;
    var trips = 0;
    for (var i = 7; i >= i32(lane); i--) { trips++; }
    out[2u + lane] = trips;
    trips = 0;
    var j = 7;
    loop {
        if (i32(lane) > j) { break; }
        trips++;
        j--;
    }
    out[10u + lane] = trips;
}
