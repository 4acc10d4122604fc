@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var h = i32(id.x);
    Out[1] = h & 15;
    h = 0;
    var k = 7;
    while (k >= (h & 15)) { h += 7; k -= 3; }
    Out[0] = h;
}
