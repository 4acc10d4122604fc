@group(0) @binding(0) var<storage, read> before: array<f32>;
@group(0) @binding(1) var<storage, read_write> after: array<f32>;

const SIDE = 192u;

@compute @workgroup_size(32, 4, 2)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (any(id == vec3u(0u)) || any(id == vec3u(SIDE - 1u))) { return; }
    let i = (id.z * SIDE + id.y) * SIDE + id.x;
    let around = before[i - 1u] + before[i + 1u] + before[i - SIDE] + before[i + SIDE]
        + before[i - SIDE * SIDE] + before[i + SIDE * SIDE];
    after[i] = before[i] + 0.1 * (around - 6.0 * before[i]);
}
