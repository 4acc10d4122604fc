// out: 64 2016 192 64 1288 63
@group(0) @binding(1) var<storage, read_write> totals: array<atomic<i32>>;

@compute @workgroup_size(8, 4, 2)
fn main(@builtin(subgroup_invocation_id) place: u32, @builtin(local_invocation_index) lane: u32,
        @builtin(local_invocation_id) local: vec3u, @builtin(global_invocation_id) id: vec3u) {
    let heads = subgroupAdd(1);
    let lanes = subgroupAdd(i32(lane));
    if (place == 0u) { atomicAdd(&totals[0], heads); }
    if (subgroupElect()) { atomicAdd(&totals[1], lanes); }
    atomicAdd(&totals[2], 2 + subgroupShuffleXor(params.one, 1));
    atomicAdd(&totals[3], i32(lane == local.x + 8u * (local.y + 4u * local.z)));
    if (all(id == vec3u(7u, 3u, 1u))) { atomicAdd(&totals[4], 1288 * subgroupShuffle(params.one, i32(place))); }
    atomicMax(&totals[5], i32(lane));
}
