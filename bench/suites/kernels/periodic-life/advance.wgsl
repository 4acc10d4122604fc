@group(0) @binding(0) var<storage, read> before: array<u32>;
@group(0) @binding(1) var<storage, read_write> after: array<u32>;
@group(0) @binding(2) var<uniform> params: ParamsStruct;

struct ParamsStruct {
    side: f32,
    rounds: f32,
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let side = i32(params.side);
    var alive = 0u;
    for (var dy = -1; dy <= 1; dy++) {
        for (var dx = -1; dx <= 1; dx++) {
            let x = ((i32(id.x) + dx) % side + side) % side;
            let y = ((i32(id.y) + dy) % side + side) % side;
            alive += before[y * side + x];
        }
    }
    let i = id.y * u32(side) + id.x;
    after[i] = u32(alive == 3u || (alive == 4u && before[i] == 1u));
}
