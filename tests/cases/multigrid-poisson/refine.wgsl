@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if (id.x < arrayLength(&U0)) { U0[id.x] += 0.5 * (U1[id.x / 2] + U1[(id.x + 1) / 2]); }
}
