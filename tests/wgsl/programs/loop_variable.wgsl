// out: 3 3 3 6
struct Pair { a: i32, b: array<i32, 2> }

fn main() {
    for (var i = 0; i < 3 * params.one; i++) {
        var fresh: i32;
        var pair: Pair;
        fresh++;
        pair.b[i % 2]++;
        out[0] += fresh;
        out[1] += pair.b[0] + pair.b[1];
        for (var j: i32; j < 2 * params.one; j++) { out[3]++; }
    }
    loop {
        continuing {
            var fresh: vec2i;
            fresh.x++;
            out[2] += fresh.x;
            out[100]++;
            break if out[100] == 3;
        }
    }
}
