@compute @workgroup_size(1)
fn main() {
    assert(Params.gravity < 25.0);
    Result.mix = f32(GAIN) * Params.level + Params.gravity + 1000.0 * f32(orrery.seed);
    if (orrery.step == 0u) { Result.sum += Offset; }
    // Nothing but one step shows the peak.
    Result.wave = select(0.1 * sin(f32(orrery.step)), 7.0, orrery.step == 777u);
    Result.flat = select(2.0, 1.999999762, orrery.step % 2u == 0u);
    Result.huge = 1e37 * Result.wave;
    write_Balls(0u, vec3f(-1.5, 0.0, 0.0), 0.8, vec4f(1.0, 0.1, 0.1, 1.0));
    write_Balls(1u, vec3f(1.5, 0.0, 0.0), 0.8, vec4f(0.1, 0.1, 1.0, 1.0));
}
