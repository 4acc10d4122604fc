const SAMPLES = 4096u;

// Sums the outward field over a sphere round the origin.
@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    var outward = 0.0;
    for (var i = lane; i < SAMPLES; i += 64u) {
        let normal = spread(i, SAMPLES);
        outward += dot(field(Params.surface * normal).xyz, normal);
    }
    let mean = workgroup_sum(outward) / f32(SAMPLES);
    if (lane == 0u) {
        Result = Measures(4.0 * PI * Params.surface * Params.surface * mean, length(field(vec3f(0.0)).xyz));
    }
}
