@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
    var sums = vec3f(0.0);
    for (var i = lane; i < ATOMS; i += 256) {
        sums += vec3f(Atoms[i].energy, Atoms[i].virial / 3.0, dot(Atoms[i].velocity, Atoms[i].velocity) / 3.0);
    }
    let means = workgroup_sum(sums) / ATOMS;
    if (lane != 0u) { return; }

    // What a uniform fluid beyond the cutoff would add.
    let tail = 8.0 / 3.0 * PI * Params.density / pow(CUTOFF, 3.0);
    let s6 = pow(CUTOFF, -6.0);
    let energy = means.x + tail * (s6 / 3.0 - 1.0);
    let pressure = Params.density * (means.z + means.y + tail * (4.0 * s6 / 3.0 - 2.0));

    let weight = 1.0 / max(Tally.frames - SETTLE, 1.0);
    Result = Measures(mix(Result.energy, energy, weight), mix(Result.pressure, pressure, weight), mix(Result.temperature, means.z, weight));
}
