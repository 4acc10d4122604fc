@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let dr = RC / BINS; X.x = 0.5 * f32(dr);
}
