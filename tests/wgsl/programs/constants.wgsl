// out: 60 -3 25 125 -3 3 27 14 49 -5 75 5 1065353216 -15 8 -2 1 20 0 2 -1 65536 3 30 2
const UP = normalize(vec3f(0, 3, 4));
const TURN = mat2x3(1.0, 2, 3, 4, 5, 6);
const NONE = 0;
override AXIS = 2;
var<private> blend = mix(vec2(10.0), vec2(30.0), 0.75);

fn main() {
    out[0] = i32(round(100 * UP.y));
    const across = cross(vec3(1.0, 2, 3), vec3(4.0, 5, 6));
    out[1] = i32(across.x);
    out[2] = i32(blend.y);
    const eased = smoothstep(0, 4, 1) * 800;
    out[3] = i32(eased);
    const volume = determinant(mat3x3(1.0, 2, 3, 4, 5, 6, 7, 8, 10));
    out[4] = i32(volume);
    const flipped = transpose(TURN);
    out[5] = i32(flipped[2][0]);
    const square = TURN * flipped;
    out[6] = i32(square[2].x);
    out[7] = i32((vec3(1, 2, 3) * TURN).x);
    out[8] = i32((TURN * mat3x2(1.0, 2, 3, 4, 5, 6))[2].y + (2 * TURN - TURN)[0].z + 6);
    out[9] = i32(modf(-1.5).fract * 10);
    out[10] = i32(frexp(24.0).fract * 100);
    out[11] = frexp(24.0).exp;
    const bits = bitcast<i32>(1.0);
    out[12] = bits;
    const inserted = insertBits(-1, 0, 1, 3);
    out[13] = inserted;
    const leading = firstLeadingBit(-300);
    out[14] = leading;
    const half = unpack2x16float(pack2x16float(vec2(1, -2)));
    out[15] = i32(half.y);
    const bounced = reflect(vec2f(1, -1), vec2f(0, 1));
    out[16] = i32(bounced.y);
    out[17] = dot(vec2(1, 2), vec2(4, 8));
    out[18] = i32(NONE > 0 && 10 / NONE > 1);
    var pair = array(1, 2);
    let past = 5;
    let before = -1;
    if past < 2 || before >= 0 { pair[past] = pair[before]; }
    out[19] = pair[1];
    out[20] = i32(0u - 1u);
    out[21] = i32(65536u * 65537u);
    const cleared = mix(array<vec2f, 2>()[1], vec2f(6), 0.5);
    out[22] = i32(cleared.x);
    out[23] = vec3(10, 20, 30)[AXIS];
    let rows = array(array(1, 2), array(params.last, 3));
    out[24] = i32(rows[0][1]);
}
