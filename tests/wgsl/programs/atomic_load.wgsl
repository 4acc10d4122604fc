// out: 22 7
var<workgroup> tallies: array<atomic<u32>, 2>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    if (lane % 3u == 0u) { atomicAdd(&tallies[1], 1u); }
    if (lane < 7u) { atomicAdd(&tallies[0], 1u); }
    let found: u32 = workgroupUniformLoad(&tallies[params.one]);
    if (lane == 63u) { out[0] = i32(found); }
    out[1] = i32(workgroupUniformLoad(&tallies[0]));
}
