@compute @workgroup_size(1)
fn main() {
    let spin = f32(atomicExchange(&Sums[0], 0)) / (W * H);
    let bonds = f32(atomicExchange(&Sums[1], 0)) / (W * H);
    let weight = 1.0 / max(Tally.frames - SETTLE, 1.0);
    Result = Measures(mix(Result.magnetisation, abs(spin), weight), mix(Result.energy, -bonds, weight));
}
