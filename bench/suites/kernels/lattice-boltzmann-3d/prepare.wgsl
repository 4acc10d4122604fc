@group(0) @binding(0) var<storage, read_write> initial: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    initial[id.x] = 0.05 + 0.01 * f32((id.x * id.x * 2654435761u) >> 16u) / 65536.0;
}
