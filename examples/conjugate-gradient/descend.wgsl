// x += alpha p; r -= alpha A p; and r . r
@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    var term = 0.0;
    if (is_inside(i)) {
        X[i] += Solver.alpha * P[i];
        R[i] -= Solver.alpha * AP[i];
        term = R[i] * R[i];
    }
    leave_part(i, term);
}
