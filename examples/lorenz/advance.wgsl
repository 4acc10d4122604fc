@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
    var growth = 0.0;
    for (var i = lane; i < ORBITS; i += 256) {
        Orbits[i] = advanced(Orbits[i], Params.pace * orrery.dt);
        growth += Orbits[i].growth;
    }
    let mean = workgroup_sum(growth) / ORBITS;
    if (lane == 0u) { Result.lyapunov = mean / Run.elapsed; }
}
