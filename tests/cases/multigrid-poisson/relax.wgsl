@group(0) @binding(0) var<storage, read_write> U0: array<f32>;
@group(0) @binding(1) var<storage, read> F0: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let cells = arrayLength(&U0) - 1;
    let h = 1 / f32(cells);
    let i = id.x;
    for (var colour = 0u; colour < 4; colour++) {
        if (i > 0 && i < cells && i % 2 == colour % 2) {
            U0[i] = 0.5 * (U0[i - 1] + U0[i + 1] + h * h * F0[i]);
        }
        storageBarrier();
    }
}
