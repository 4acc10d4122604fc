const SAMPLES = 256;

@compute @workgroup_size(SAMPLES)
fn main(@builtin(local_invocation_index) lane: u32) {
    let growth = workgroup_sum(Orbits[lane * (POINTS / SAMPLES)].growth) / SAMPLES;
    if (lane == 0u) { Result.lyapunov = growth / max(Run.elapsed - SETTLE, 1.0); }
}
