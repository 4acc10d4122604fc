@group(0) @binding(0) var<storage, read> before: array<f32>;
@group(0) @binding(1) var<storage, read_write> after: array<f32>;

const POINTS = 512u;

var<workgroup> row: array<vec2f, POINTS>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let start = group.x * POINTS;
    for (var i = lane; i < POINTS; i += 256u) {
        row[reverseBits(i) >> 23u] = vec2f(before[2u * (start + i)], before[2u * (start + i) + 1u]);
    }
    workgroupBarrier();
    for (var span = 1u; span < POINTS; span *= 2u) {
        let k = lane % span;
        let low = (lane / span) * 2u * span + k;
        let angle = -3.14159265 * f32(k) / f32(span);
        let even = row[low];
        let odd = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * row[low + span];
        row[low] = even + odd;
        row[low + span] = even - odd;
        workgroupBarrier();
    }
    for (var i = lane; i < POINTS; i += 256u) {
        after[2u * (start + i)] = row[i].x;
        after[2u * (start + i) + 1u] = row[i].y;
    }
}
