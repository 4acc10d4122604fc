// out: 767 -7 -1 1 -2 0 0 -1 -3 1 -3 2 -1 1 -2 -1
var<private> calls = 0;
fn next() -> i32 { calls++; return calls; }
const WRAP = -7 % 4;

fn main() {
    let one = params.one;
    out[0] = (-one % 768 + 768) % 768;
    out[1] = (-7 * one) % (100 * one);
    let pair = vec2(-7, 7) * one % 3;
    out[2] = pair.x;
    out[3] = pair.y;
    out[4] = (-9 % vec2(7 * one, 2)).x;
    out[5] = -5 % (one - 1);
    out[6] = (-2147483647 - one) % -one;
    var cells = array(vec2(-8, -8) * one, vec2(-8, -8) * one);
    cells[next()].y %= 7;
    out[7] = cells[1].y;
    cells[0] %= 5;
    out[8] = cells[0].x;
    out[9] = calls;
    out[10] = array<i32, -WRAP>(0, 0, WRAP)[2];
    for (var trips = 0; trips < 1; cells[next() - 2].x %= 2) { trips++; }
    out[11] = calls;
    out[12] = cells[0].x;
    out[13] = i32(7u % u32(2 * one));
    out[14] = i32(-5.0 % f32(3 * one));
    out[15] = select(-7, 7, one == 0) % 2;
}
