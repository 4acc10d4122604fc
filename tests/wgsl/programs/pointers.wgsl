// out: 5 12 7 512 3 9 1
var<workgroup> scratch: array<i32, 4>;
fn put(cells: ptr<storage, array<i32>, read_write>, index: u32, value: i32) { add(&(*cells)[index], value); }
fn add(cell: ptr<storage, i32, read_write>, value: i32) { let again = cell; *again += value; }
fn size(cells: ptr<storage, array<i32>, read_write>) -> i32 { return i32(arrayLength(cells)); }
fn swap(a: ptr<workgroup, i32>, b: ptr<function, i32>) { let kept = *a; *a = *b; *b = kept; }
fn weigh(body: ptr<storage, Body, read_write>) { body.mass = 9; }

fn main() {
    put(&out, 0, 5);
    var index = 1;
    let cell = &out[index];
    index = 2;
    add(cell, 12);
    add(&out[index], 7);
    out[3] = size(&out);
    var three = 3;
    swap(&scratch[2], &three);
    out[4] = scratch[2] + three;
    let bodies_again = &bodies;
    weigh(&bodies_again[1]);
    out[5] = i32(bodies[1].mass);
    out[6] = 1;
}
