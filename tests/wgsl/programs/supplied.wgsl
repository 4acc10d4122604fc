// out: 100 19 10 20 30 7 60 37 4 1 2 3 5 1 0 42 1 8 77
const PI = 3;
fn hash(x: i32) -> i32 { return 42; }
fn threefry() {}
fn min(a: i32) -> i32 { return a; }
fn sum(table: array<f32, 3>) -> f32 { return table[0] + table[1] + table[2]; }

fn main() {
    let max = N;
    let orrery_lane = 0;
    var cells: array<u32, N>;
    out[0] = max;
    out[1] = i32(2 * G);
    for (var i = 0; i < 3 * params.one; i++) { out[2 + i] = i32(params.table[i]); }
    out[5] = i32(params.last);
    out[6] = i32(sum(params.table));
    let whole = params;
    out[7] = i32(whole.table[2]) + i32(whole.last);
    write_Spheres(1, vec3f(1, 2, 3), 4, vec3f(5, 6, 7));
    write_Spheres(4, vec3f(9), 9, vec4f(9));
    out[8] = i32(Spheres[11]);
    out[9] = i32(Spheres[8]);
    out[10] = i32(Spheres[9]);
    out[11] = i32(Spheres[10]);
    out[12] = i32(Spheres[12]);
    out[13] = i32(Spheres[15]);
    out[14] = i32(Spheres[31]);
    out[15] = hash(min(PI));
    out[16] = i32(abs(length(random_direction3()) - 1.0) < 1e-3);
    out[17] = i32(workgroup_max(8.0));
    out[18] = i32(orrery.step);
}
