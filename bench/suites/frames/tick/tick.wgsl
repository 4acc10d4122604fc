struct ParamsStruct { time: f32 }
struct Tally { count: u32, time: f32 }

@group(0) @binding(0) var<uniform> params: ParamsStruct;
@group(0) @binding(1) var<storage, read_write> Result: Tally;

@compute @workgroup_size(1)
fn main() {
    Result = Tally(Result.count + 1u, params.time);
}
