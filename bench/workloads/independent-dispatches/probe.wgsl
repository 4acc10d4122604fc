struct ParamsStruct { source: f32 }

@group(0) @binding(0) var<uniform> params: ParamsStruct;
@group(0) @binding(1) var<storage, read> before: array<f32>;
@group(0) @binding(2) var<storage, read_write> total: f32;

@compute @workgroup_size(1)
fn main() {
    total = 0.5 * total + before[64 * 128 + 64];
}
