// out: 1 7 12 4 5 0
struct Pair { first: i32, rest: array<i32, 3> }
var<private> kept: Pair;
fn add(cell: ptr<function, i32>, value: i32) { *cell += value; }
fn add_last(cells: ptr<function, array<i32, 3>>, value: i32) { add(&(*cells)[2], value); }
fn set_kept(cell: ptr<private, i32>, value: i32) { *cell = value; }

fn main() {
    var pair: Pair;
    var alone = 2;
    var index = params.one;
    let middle = &pair.rest[index];
    index = 0;
    add(&pair.first, 1);
    add_last(&pair.rest, 12);
    add(&alone, 2);
    {
        var pair = Pair();
        add(middle, 7);
        out[5] = pair.rest[1];
    }
    set_kept(&kept.rest[index], 5);
    out[0] = pair.first;
    out[1] = pair.rest[1];
    out[2] = pair.rest[2];
    out[3] = alone;
    out[4] = kept.rest[0];
}
