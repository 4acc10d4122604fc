// alpha = r . r / p . A p
@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
    let curvature = sum_of_parts(lane);
    if (lane == 0u) { Solver.alpha = ratio(Solver.squares, curvature); }
}
