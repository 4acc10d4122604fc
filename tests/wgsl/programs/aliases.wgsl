// out: -5 10 4 3
alias Whole = i32;
alias Complex = vec2<Whole>;
alias Pair = array<Complex, 2>;
alias Place = ptr<function, Pair>;
struct Link { pair: Pair }
alias Bond = Link;

fn product(pair: Pair) -> Complex {
    let a = pair[0];
    let b = pair[1];
    return Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn exchange(pair: Place) {
    *pair = array(pair[1], pair[0]);
}

fn main() {
    var pair: array<vec2i, 2> = Pair(Complex(params.one, 2), vec2(3, 4));
    out[0] = product(pair).x;
    out[1] = product(array(vec2i(1, 2), pair[1])).y;
    exchange(&pair);
    let bond = Bond(pair);
    out[2] = bond.pair[0].y;
    out[3] = Whole(3.5);
}
