@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
    var sums = vec2f(0.0);
    for (var i = lane; i < BODIES; i += 256) {
        let body = Bodies[i];
        sums += vec2f(0.5 * dot(body.velocity, body.velocity) + body.potential, cross(body.place, body.velocity).y);
    }
    let means = workgroup_sum(sums) / BODIES;
    if (lane == 0u) { Result = Measures(means.x, means.y); }
}
