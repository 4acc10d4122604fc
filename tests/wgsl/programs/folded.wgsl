// out: 120 7140 0 532
// groups: 5 3 2
@group(0) @binding(1) var<storage, read_write> out: array<atomic<i32>>;
struct Groups { @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) count: vec3u }
var<workgroup> arrived: atomic<i32>;

@compute @workgroup_size(2, 2)
fn main(groups: Groups, @builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    atomicAdd(&arrived, 1);
    if groups.group.x > 9u { return; }
    workgroupBarrier();
    atomicAdd(&out[0], 1);
    atomicAdd(&out[1], i32(id.x + 10u * (id.y + 6u * id.z)));
    atomicAdd(&out[2], i32(any(groups.group * vec3u(2, 2, 1) + local != id)) + atomicLoad(&arrived) - 4);
    atomicMax(&out[3], i32(dot(groups.count, vec3u(100, 10, 1))));
}
