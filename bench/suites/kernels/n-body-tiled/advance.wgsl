@group(0) @binding(0) var<storage, read> before: array<vec4<f32>>;
@group(0) @binding(1) var<storage, read_write> after: array<vec4<f32>>;

const BODIES = 16384u;
const TILE = 128u;

var<workgroup> tile: array<vec4f, TILE>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let position = before[id.x].xyz;
    var acceleration = vec3f(0.0);
    for (var first = 0u; first < BODIES; first += TILE) {
        tile[lane] = before[first + lane];
        workgroupBarrier();
        for (var j = 0u; j < TILE; j++) {
            let offset = tile[j].xyz - position;
            let nearness = inverseSqrt(dot(offset, offset) + 0.01);
            acceleration += offset * (tile[j].w * nearness * nearness * nearness);
        }
        workgroupBarrier();
    }
    after[id.x] = vec4f(acceleration, 0.0);
}
