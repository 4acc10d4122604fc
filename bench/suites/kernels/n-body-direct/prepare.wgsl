@group(0) @binding(0) var<storage, read_write> initial: array<vec4<f32>>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    initial[id.x] = vec4f((id.x * id.x * vec4u(2654435761u, 2246822519u, 3266489917u, 668265263u)) >> vec4u(16u)) / 65536.0;
}
