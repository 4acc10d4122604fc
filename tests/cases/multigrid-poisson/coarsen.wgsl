@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let i = id.x;
    if (i == 0 || i >= arrayLength(&U1) - 1) { return; }
    U1[i] = 0;
    F1[i] = 0.25 * residual(2 * i - 1) + 0.5 * residual(2 * i) + 0.25 * residual(2 * i + 1);
}
