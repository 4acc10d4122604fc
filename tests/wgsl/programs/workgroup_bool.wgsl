// out: 1 0 1 0 5 1 3 1 0 1 0
// Neighbouring lanes store different booleans, and each kind of use reads them back.
struct Mark { first: bool, second: bool, count: atomic<i32> }
struct Flags { each: array<vec2<bool>, 2>, number: i32 }
alias Cell = ptr<workgroup, bool>;
var<workgroup> even: array<bool, 4>;
var<workgroup> mark: Mark;
var<workgroup> flags: Flags;
fn flip(cell: Cell) -> bool { *cell = !*cell; return *cell; }

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) lane: u32) {
    even[lane] = lane % 2 == 0;
    if lane == 0 { mark.first = true; flags = Flags(array(vec2(false, true), vec2(true, true)), 3); }
    if lane == 1 { mark.second |= params.one == 0; atomicAdd(&mark.count, 5); }
    let all_even = workgroupUniformLoad(&even);
    out[lane] = i32(all_even[lane]);
    if lane == 0 {
        let pair = &flags.each[0];
        let copy = flags;
        out[4] = atomicLoad(&mark.count);
        out[5] = i32(mark.first && !mark.second && flip(&even[1]));
        out[6] = select(0, copy.number, all(copy.each[1]));
        out[7] = i32((*pair).yx.x);
        out[8] = i32(pair[0]);
        flags.each[0].yx = vec2(false, true);
        flags.each[1].xy &= flags.each[0];
        out[9] = i32(flags.each[1].x);
        out[10] = i32(flags.each[1].y);
    }
}
