@group(0) @binding(0) var<storage, read> before: array<f32>;
@group(0) @binding(1) var<storage, read_write> after: array<f32>;

const SIDE = 1024;
const VELOCITY = array(vec2i(0, 0), vec2i(1, 0), vec2i(0, 1), vec2i(-1, 0), vec2i(0, -1),
                       vec2i(1, 1), vec2i(-1, 1), vec2i(-1, -1), vec2i(1, -1));
const WEIGHT = array<f32, 9>(4.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36);

@compute @workgroup_size(64, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    var f: array<f32, 9>;
    for (var q = 0; q < 9; q++) {
        let source = (cell - VELOCITY[q] + SIDE) % SIDE;
        f[q] = before[(q * SIDE + source.y) * SIDE + source.x];
    }
    var density = 0.0;
    var momentum = vec2f(0.0);
    for (var q = 0; q < 9; q++) {
        density += f[q];
        momentum += f[q] * vec2f(VELOCITY[q]);
    }
    let u = momentum / density;
    var equilibrium: array<f32, 9>;
    for (var q = 0; q < 9; q++) {
        let along = dot(vec2f(VELOCITY[q]), u);
        equilibrium[q] = WEIGHT[q] * density * (1.0 + 3.0 * along + 4.5 * along * along - 1.5 * dot(u, u));
    }
    for (var q = 0; q < 9; q++) {
        after[(q * SIDE + cell.y) * SIDE + cell.x] = mix(f[q], equilibrium[q], 1.2);
    }
}
