@group(0) @binding(0) var<storage, read_write> initial: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    initial[id.x] = (id.x * id.x * 2654435761u) + id.x;
}
