// out: 8 4 6 7 8 4 1 -3 3 16
var<private> rows: array<vec3i, 2>;
var<private> calls: i32;

fn second() -> i32 { calls++; return 1; }

fn shuffle(v: ptr<function, vec4i>) {
    v.wx = vec2(7, 8);
    (*v).yz *= 2;
}

fn power_above(least: i32) -> i32 {
    var power = 1;
    loop {
        if power > least { return power; }
        power *= 2;
    }
}

fn main() {
    var v = vec4i(1, 2, 3, 4);
    shuffle(&v);
    for (var i = 0; i < 4; i++) { out[i] = v[i]; }
    rows[second()].zx += v.xy;
    out[4] = rows[1].z;
    out[5] = rows[1].x;
    out[6] = calls;
    var k = vec3i(-7 * params.one);
    k.xy %= 4;
    out[7] = k.y;
    for (var q = vec3i(); q.x < 3; q.xy += vec2(1)) { out[8]++; }
    out[9] = power_above(9 * params.one);
}
