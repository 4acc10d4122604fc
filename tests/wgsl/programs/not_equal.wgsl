// out: 1 0 1 0 1 1 0 0
fn main() {
    let nan = bitcast<f32>(0x7fc00000 * params.one);
    let pair = vec2f(nan, params.half);
    out[0] = i32(nan != nan);
    out[1] = i32(nan == nan);
    out[2] = i32((pair != pair).x);
    out[3] = i32((pair != pair).y);
    out[4] = i32(nan != 1.0);
    out[5] = i32(is_nan(pair).x && is_finite(pair).y);
    out[6] = i32(is_nan(bitcast<f32>(0x7f800000u)));
    out[7] = i32(is_finite(bitcast<f32>(0xff800000u)));
}
