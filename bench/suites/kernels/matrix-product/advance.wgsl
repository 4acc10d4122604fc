@group(0) @binding(0) var<storage, read> before: array<f32>;
@group(0) @binding(1) var<storage, read_write> after: array<f32>;

const SIDE = 1024u;

var<workgroup> left: array<array<f32, 16>, 16>;
var<workgroup> right: array<array<f32, 16>, 16>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    var sum = 0.0;
    for (var tile = 0u; tile < SIDE / 16u; tile++) {
        left[local.y][local.x] = before[id.y * SIDE + tile * 16u + local.x];
        right[local.y][local.x] = before[(tile * 16u + local.y) * SIDE + id.x];
        workgroupBarrier();
        for (var k = 0u; k < 16u; k++) {
            sum += left[local.y][k] * right[k][local.x];
        }
        workgroupBarrier();
    }
    after[id.y * SIDE + id.x] = sum;
}
