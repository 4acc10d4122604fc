// p = r + beta p
@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (is_inside(id.x)) { P[id.x] = R[id.x] + Solver.beta * P[id.x]; }
}
