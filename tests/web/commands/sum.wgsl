@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    atomicAdd(&Result[0], u32(textureLoad(Kept, id, 0).x));
    atomicAdd(&Result[1], u32(textureLoad(Cube, id, 0).x));
}
