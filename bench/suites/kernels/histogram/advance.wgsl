@group(0) @binding(0) var<storage, read> before: array<u32>;
@group(0) @binding(1) var<storage, read_write> after: array<atomic<u32>>;

var<workgroup> bins: array<atomic<u32>, 256>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    for (var i = 0u; i < 16u; i++) {
        atomicAdd(&bins[before[(group.x * 16u + i) * 256u + lane] >> 24u], 1u);
    }
    workgroupBarrier();
    atomicAdd(&after[lane], atomicLoad(&bins[lane]));
}
