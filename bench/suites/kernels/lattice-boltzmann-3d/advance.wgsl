@group(0) @binding(0) var<storage, read> before: array<f32>;
@group(0) @binding(1) var<storage, read_write> after: array<f32>;

const SIDE = 80u;
const CELLS = SIDE * SIDE * SIDE;
const Q = 19u;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var cx = array<i32, Q>(0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0);
    var cy = array<i32, Q>(0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1);
    var cz = array<i32, Q>(0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1);
    let site = vec3i(vec3u(id.x, id.x / SIDE, id.x / (SIDE * SIDE)) % SIDE);
    var populations: array<f32, Q>;
    var moments = vec4f(0.0);
    for (var i = 0u; i < Q; i++) {
        let c = vec3i(cx[i], cy[i], cz[i]);
        let source = vec3u(site - c + i32(SIDE)) % SIDE;
        populations[i] = before[i * CELLS + (source.z * SIDE + source.y) * SIDE + source.x];
        moments += populations[i] * vec4f(vec3f(c), 1.0);
    }
    let flow = moments.xyz / moments.w;
    for (var i = 0u; i < Q; i++) {
        var weight = 1.0 / 36.0;
        if (i == 0u) { weight = 1.0 / 3.0; } else if (i < 7u) { weight = 1.0 / 18.0; }
        let cu = 3.0 * dot(vec3f(f32(cx[i]), f32(cy[i]), f32(cz[i])), flow);
        let rest = weight * moments.w * (1.0 + cu + 0.5 * cu * cu - 1.5 * dot(flow, flow));
        after[i * CELLS + id.x] = populations[i] + 1.2 * (rest - populations[i]);
    }
}
