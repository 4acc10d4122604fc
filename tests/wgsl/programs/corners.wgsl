// out: 3 2 1 7 12 1 4 15360 5 6 2 3 -8 1 9 -2 44 1
// Valid WGSL from the corners of the specification.
enable f16;
requires readonly_and_readwrite_storage_textures, packed_4x8_integer_dot_product;
diagnostic(off, derivative_uniformity);

struct Inner { @align(16) a: array<vec2<i32>, 2>, @size(32) b: mat2x2<f32>, c: i32, sampler: bool, };
struct Inputs { @builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3<u32> }
alias Row = array<Inner, 1 + 1u>;
const SPLIT = modf(3.25);
const ROWS = array(array(1, 2), array(3, 4.5));
@id(7) override scale: i32 = 2;
override twice = scale * 2;
var<private> rows: Row;
var<private> first = Inner(array(vec2(1, 2), vec2(3, 4)), mat2x2(1, 0, 0, 1), --5, bitcast<f32>(2u) > 0);
var<workgroup> sized: array<i32, twice>;
const_assert 1 << 40 > 0x7fffffff && 0x1p4f == 16;

@must_use fn pick(values: array<i32, 3>, at: u32) -> i32 { return values[at]; }
fn bump(p: ptr<private, Inner>, by: i32) { p.c += by; (*p).a[1].y--; }

@compute @workgroup_size(twice / 4, 1,)
fn main(given: Inputs,) {
    let one = params.one;
    var split = modf(1.5 * f32(one));
    out[2] = i32(split.whole);
    split = SPLIT;
    out[0] = i32(split.whole);
    let halves = frexp(vec2h(3, 1) * f16(one));
    out[1] = halves.exp.x;
    rows[one] = first;
    bump(&rows[one], scale);
    out[3] = rows[1].c;
    out[4] = pick(array(4, 8, 12), u32(one) << 1);
    out[5] = i32(all(vec2(true, given.lane == 0) | vec2<bool>()));
    out[6] = i32(ROWS[one][1]);
    out[7] = bitcast<i32>(vec2h(f16(one), 0));
    switch one { case 0, 2: { out[8] = 1; } case 1, default { out[8] = 5; } }
    var<function> n: i32;
    loop { n += 2; continuing { const limit = 6; break if n >= limit; } }
    out[9] = n;
    for (let p = &sized[3]; *p < 2;) { *p += 1; }
    out[10] = sized[3];
    out[11] = i32((transpose(mat2x3(1, 2, 3, 4, 5, 6) * f32(one)))[2][0]);
    out[12] = (-one << 3u) >> 0;
    _ = &out; _ = input[0]; ;
    out[13] = i32(dot4U8Packed(u32(one), 0x01010101));
    out[14] = i32(select(vec2(1, 2), vec2(8.5, 9), vec2(false, one > 0)).g);
    out[15] = extractBits(one * 20, 1, 2u) + countOneBits(0);
    out[16] = i32(u32(4.4e1f * f32(one)));
    { let i32 = one; out[17] = i32; }
}
