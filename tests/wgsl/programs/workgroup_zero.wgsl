// out: 0 8 8
// groups: 64
@group(0) @binding(1) var<storage, read_write> out: array<atomic<i32>>;
override side = 5;
struct Mixed { count: atomic<i32>, cells: array<array<vec2i, 7>, 3>, turn: mat2x2f, flags: array<atomic<u32>, 3> }
var<workgroup> mixed: Mixed;
var<workgroup> line: array<i32, side * 4>;
var<workgroup> filled: array<i32, 8>;

@compute @workgroup_size(4, 2)
fn main(@builtin(local_invocation_index) lane: u32) {
    filled[lane] = 1;
    workgroupBarrier();
    var stale = i32(mixed.turn[1].y) + i32(atomicLoad(&mixed.flags[2]));
    for (var i = 0; i < 21; i++) { stale |= mixed.cells[i / 7][i % 7].y | line[i % 20]; }
    workgroupBarrier();
    atomicOr(&out[0], stale);
    atomicAdd(&mixed.count, filled[7u - lane]);
    atomicStore(&mixed.flags[2], 1u);
    for (var i = 0; i < 21; i++) {
        mixed.cells[i / 7][i % 7].y = 2;
        line[i % 20] = 4;
    }
    mixed.turn[1].y = 8;
    workgroupBarrier();
    atomicMax(&out[1], atomicLoad(&mixed.count));
    atomicMax(&out[2], i32(mixed.turn[1].y));
}
