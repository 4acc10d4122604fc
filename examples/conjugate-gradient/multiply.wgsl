// A p, where A is minus the five-point Laplacian; and p . A p
@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    var term = 0.0;
    if (is_inside(i)) {
        AP[i] = 4.0 * P[i] - P[i - 1] - P[i + 1] - P[i - ROW] - P[i + ROW];
        term = P[i] * AP[i];
    }
    leave_part(i, term);
}
