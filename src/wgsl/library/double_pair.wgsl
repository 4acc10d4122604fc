// Drivers have no sin, exp or log for doubles, so the library does. They work in pairs of doubles where one would
// not be exact enough: x is the nearest double, and y is what it leaves out. A pair holds about 78 bits here.

alias orrery_Pair = vec2<f64>;

// Drivers rearrange sums and may split an fma, which erases what a pair keeps. They cannot see through a zero that
// is known only at run time.
fn orrery_kept(value: f64) -> f64 {
    return bitcast<f64>(bitcast<u64>(value) ^ u64(orrery.zero));
}

// Knuth's two-sum: the rounded sum and its exact error.
fn orrery_pair_sum(first: f64, second: f64) -> orrery_Pair {
    let a = orrery_kept(first);
    let b = orrery_kept(second);
    let sum = orrery_kept(a + b);
    let b_kept = orrery_kept(sum - a);
    let a_kept = orrery_kept(sum - b_kept);
    return orrery_Pair(sum, orrery_kept(a - a_kept) + orrery_kept(b - b_kept));
}

// The same in fewer steps, where the first is the larger.
fn orrery_pair_of(larger: f64, smaller: f64) -> orrery_Pair {
    let a = orrery_kept(larger);
    let b = orrery_kept(smaller);
    let sum = orrery_kept(a + b);
    return orrery_Pair(sum, orrery_kept(b - orrery_kept(sum - a)));
}

fn orrery_pair_add(a: orrery_Pair, b: orrery_Pair) -> orrery_Pair {
    let sum = orrery_pair_sum(a.x, b.x);
    return orrery_pair_of(sum.x, sum.y + (a.y + b.y));
}

// The first 26 bits. Two such numbers multiply exactly.
fn orrery_upper_half(value: f64) -> f64 {
    return bitcast<f64>((bitcast<u64>(value) >> 27u) << 27u);
}

fn orrery_pair_multiply(a: orrery_Pair, b: orrery_Pair) -> orrery_Pair {
    let upper = vec2(orrery_upper_half(a.x), orrery_upper_half(b.x));
    let a_rest = orrery_kept(a.x - upper.x) + a.y;
    let b_rest = orrery_kept(b.x - upper.y) + b.y;
    return orrery_pair_of(upper.x * upper.y, upper.x * orrery_kept(b_rest) + orrery_kept(a_rest) * b.x);
}

fn orrery_pair_divide(a: orrery_Pair, b: orrery_Pair) -> orrery_Pair {
    let quotient = orrery_kept(a.x / b.x);
    let product = orrery_pair_multiply(orrery_Pair(quotient, 0.0), b);
    return orrery_pair_of(quotient, (orrery_kept(a.x - product.x) + (a.y - product.y)) / b.x);
}

fn orrery_pair_sqrt(a: orrery_Pair) -> orrery_Pair {
    let root = orrery_Pair(orrery_kept(sqrt(a.x)), 0.0);
    let square = orrery_pair_multiply(root, root);
    let missing = orrery_kept(a.x - square.x) + (a.y - square.y);
    return orrery_pair_of(root.x, select(missing / (2.0 * root.x), 0.0, root.x == 0.0));
}

// ---- Bits

// The low word comes first.
fn orrery_words_of(value: f64) -> vec2u {
    let bits = bitcast<u64>(value);
    return vec2u(u32(bits), u32(bits >> 32u));
}

fn orrery_words_of(value: vec2<f64>) -> vec4u {
    return vec4u(orrery_words_of(value.x), orrery_words_of(value.y));
}

fn orrery_words_of(value: vec2h) -> u32 {
    return pack2x16float(vec2f(value));
}

fn orrery_words_of(value: vec4h) -> vec2u {
    return vec2u(orrery_words_of(value.xy), orrery_words_of(value.zw));
}

fn orrery_doubles_of(words: vec2u) -> f64 {
    return bitcast<f64>(u64(words.x) | (u64(words.y) << 32u));
}

fn orrery_doubles_of(words: vec4u) -> vec2<f64> {
    return vec2(orrery_doubles_of(words.xy), orrery_doubles_of(words.zw));
}

fn orrery_infinity() -> f64 {
    return orrery_doubles_of(vec2u(0u, 0x7ff00000u));
}

fn orrery_nan() -> f64 {
    return orrery_doubles_of(vec2u(0u, 0x7ff80000u));
}

// From -1023 for 0, to 1024 for an infinity or a NaN.
fn orrery_exponent(value: f64) -> i32 {
    return i32((orrery_words_of(value).y >> 20u) & 0x7ffu) - 1023;
}

// value * 2^power, for a power of up to 2044 either way.
fn orrery_scaled(value: f64, power: i32) -> f64 {
    let half = power >> 1u;
    let first = orrery_doubles_of(vec2u(0u, u32(half + 1023) << 20u));
    return orrery_kept(value * first) * orrery_doubles_of(vec2u(0u, u32(power - half + 1023) << 20u));
}

// True for -0 as well.
fn orrery_is_negative(value: f64) -> bool {
    return orrery_words_of(value).y >= 0x80000000u;
}

fn orrery_negated_if(value: f64, negates: bool) -> f64 {
    return orrery_doubles_of(orrery_words_of(value) ^ vec2u(0u, u32(negates) << 31u));
}
