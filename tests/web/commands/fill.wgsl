@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    textureStore(Cube, id, vec4f(f32(1u + id.x + 5u * id.y + 20u * id.z)));
    if (any(id != vec3u(0u))) { return; }
    Groups[0] = 5u; Groups[1] = 4u; Groups[2] = 3u;
    Counts[0] = 4u; Counts[1] = 1u;
    IndexedCounts[0] = 3u; IndexedCounts[1] = 1u; IndexedCounts[2] = 3u;
    // The second triangle faces away.
    Indices[1] = 1u; Indices[2] = 2u; Indices[3] = 1u; Indices[4] = 2u; Indices[5] = 3u;
}
