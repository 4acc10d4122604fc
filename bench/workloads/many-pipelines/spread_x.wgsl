struct ParamsStruct { source: f32 }

@group(0) @binding(0) var<uniform> params: ParamsStruct;
@group(0) @binding(1) var<storage, read> before: array<f32>;
@group(0) @binding(2) var<storage, read_write> after: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if (i % 128 % 127 != 0 && i / 128 % 127 != 0) {
        after[i] = 0.5 * (before[i - 1] + before[i + 1]);
    }
}
