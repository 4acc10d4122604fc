// Second part: each bin's count becomes its starting place. The census falls out of the same sums.
const LANES = 256u;
const SHARE = (BINS + LANES - 1u) / LANES;

// Whether a vein, and not just a stray agent, lies on the flake.
fn is_reached(flake: u32) -> bool {
    var total = 0.0;
    for (var i = 0u; i < 64u; i++) {
        let offset = 0.04 * sqrt(f32(i) / 64.0) * towards(2.4 * f32(i));
        total += density_at((Oats.flakes[flake].at + offset + 1.0) * GRID / 2.0);
    }
    return total / 64.0 > 0.5 * Params.deposit;
}

@compute @workgroup_size(LANES)
fn main(@builtin(local_invocation_index) lane: u32) {
    let end = min((lane + 1u) * SHARE, BINS);
    var total = 0u;
    for (var bin = lane * SHARE; bin < end; bin++) {
        total += atomicLoad(&Bins[bin]);
    }
    var start = workgroup_prefix_sum(total);
    for (var bin = lane * SHARE; bin < end; bin++) {
        if (bin == TILES * TILES) { Census.awake = start; }
        start += atomicExchange(&Bins[bin], start);
    }

    let flakes = min(Oats.laid, MOST_FLAKES);
    let reached = workgroup_sum(u32(lane < flakes && is_reached(lane)));
    if (lane == 0u) {
        Census.flakes = flakes;
        Census.reached = reached;
    }
}
