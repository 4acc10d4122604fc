// out: 0 13 123 1213 12121 123 1313 12 12 1234 12 14 6 12 12
var<private> trail = 0;
var<private> total = 1;
fn yes(step: i32) -> bool { trail = trail * 10 + step; return true; }
fn no(step: i32) -> bool { return !yes(step); }
fn number(step: i32) -> i32 { _ = yes(step); return step; }
fn take() -> i32 { let taken = trail; trail = 0; return taken; }
fn first(a: i32, b: bool, c: i32) -> i32 { return a; }
fn bump() -> i32 { total = 100; return 5; }
fn either() -> bool { return no(1) || yes(2) || yes(3); }

fn main() {
    if params.one == 0 && yes(1) {}
    out[0] = take();
    if no(1) && yes(2) {} else if yes(3) || yes(4) {} else if yes(5) && yes(6) {}
    out[1] = take();
    _ = first(number(1), no(2) && yes(9), number(3));
    out[2] = take();
    var left = 1;
    while (yes(1) && left > 0 && yes(2)) || no(3) { left--; continue; }
    out[3] = take();
    for (var i = 0; yes(1) && i < 2; i += i32(yes(2) || yes(9))) { let i = 5; continue; }
    out[4] = take();
    var cells: array<array<i32, 2>, 2>;
    cells[number(1)][i32(no(2) && yes(9))] = number(3);
    out[5] = take();
    loop { left++; continuing { break if (yes(1) || yes(9)) && yes(3) && left == 2; } }
    out[6] = take();
    switch i32(yes(1) || yes(9)) { case 1: { _ = yes(2); } default: {} }
    out[7] = take();
    _ = either();
    out[8] = take();
    _ = number(1) + i32(yes(2) && (no(3) || yes(4)));
    out[9] = take();
    _ = yes(1);
    out[10] = trail + i32(yes(7) || yes(9)) + 10;
    trail = 0;
    for (var i = i32(yes(1) || yes(9)); i < 2; i++) { _ = yes(4); }
    out[11] = take();
    total += bump();
    out[12] = total;
    let place = &cells[i32(yes(1) || yes(9))];
    (*place)[0] = number(2);
    out[13] = take();
    _ = vec2(number(1), 0)[i32(yes(2) || yes(9))];
    out[14] = take();
}
