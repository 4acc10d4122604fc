// out: 3 2 1 6 1 12 4 -3 5 2 255 1 7 3
requires readonly_and_readwrite_storage_textures;
diagnostic(off, derivative_uniformity);
/* a comment /* within */ a comment */
const_assert LATER == 3 && SIZES[1].y == 4;
const_assert sin(0.0) < 1.0;
alias Row = array<vec2<i32>, select(1, 2, (LATER > 2))>;
const LATER = u32(sqrt(9.0));
const SIZES = array(vec2(1, 2), vec2(3, 4),);
@id(3) override scale: f32 = 2.0;
struct Wide { @size(32) a: f32, @align(64) b: mat2x3<f32>, }
@must_use fn twice(x: i32,) -> i32 { return x << 1; }

@compute @workgroup_size(LATER - 2)
fn main() {
    var row: Row;
    let a = params.one;
    let b = 2;
    out[0] = i32(LATER);
    out[1] = i32(scale);
    out[2] = i32((a < b) && (b > a));
    { let a = a + 2; out[3] = twice(a); }
    out[4] = i32(a<b || b>a);
    var wide = Wide(1, mat2x3(1, 2, 3, 4, 5, 6));
    out[5] = i32((vec3f(2, 0, 0) * wide.b + transpose(wide.b) * vec3f(1, 0, 0)).y);
    out[6] = SIZES[a].y;
    out[7] = - - -3;
    out[8] = 3--2;
    out[9] = i32(modf(params.half + 2).whole);
    out[10] = 0xffi;
    out[11] = i32(0x1p-1f + .5e0);
    let θ = vec4(vec2(7), 1, 2).yx.r;
    out[12] = θ;
    switch a { case 0, 2, { } case default, 5 { out[13] = frexp(4.0 * f32(a)).exp; } };
}
