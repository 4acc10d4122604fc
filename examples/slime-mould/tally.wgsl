// A counting sort, first part: how many agents each bin will get.
@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < Params.alive) {
        atomicAdd(&Bins[bin_of(Agents[id.x], id.x)], 1u);
    }
}
