// Hundreds of iterations across, and the residual's power of ten up.
fn plotted() -> vec3f { return vec3f(f32(Solver.iterations) / 100.0, log(max(Solver.residual, 1e-9)) / log(10.0), 0.0); }

// beta = the new r . r over the old
@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
    let squares = sum_of_parts(lane);
    if (lane != 0u) { return; }
    if (Solver.first == 0.0) {
        Solver = Progress(squares, squares, 0.0, 0.0, 1.0, 0u, 0.0);
        return;
    }
    let before = plotted();
    Solver.beta = ratio(squares, Solver.squares);
    Solver.squares = squares;
    Solver.residual = sqrt(squares / Solver.first);
    Solver.iterations += 1;
    Solver.centre = X[NODES / 2];
    write_Curve(Solver.iterations, before, plotted() - before, 0.025, rgb(0x6fd6c0));
}
