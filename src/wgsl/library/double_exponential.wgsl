// exp and log for doubles, and what follows from them. The series are Taylor's, cut off below the last bit.

const orrery_ln2 = orrery_Pair(0.6931471805599453, 2.3190468138462996e-17);
const orrery_log2_e = orrery_Pair(1.4426950408889634, 2.0355273740931033e-17);

// e^x * 2^power.
fn orrery_scaled_exp(x: orrery_Pair, power: i32) -> f64 {
    let bounded = clamp(x.x, -800.0, 800.0);
    let twos = round(bounded * orrery_log2_e.x);
    // The first part of ln 2 has only 32 bits, so its product is exact.
    let near = orrery_kept(bounded - twos * 0x1.62e42feep-1);
    let r = orrery_pair_sum(near, select(0.0, x.y, bounded == x.x) - twos * 0x1.a39ef35793c76p-33);
    let z = r.x;
    let high = 1.0 + z * (1.0 / 9.0) * (1.0 + z * (1.0 / 10.0) * (1.0 + z * (1.0 / 11.0) * (1.0 + z * (1.0 / 12.0 + z * (1.0 / 156.0)))));
    let middle = 1.0 / 120.0 + z * (1.0 / 720.0 + z * (1.0 / 5040.0 + z * high * (1.0 / 40320.0)));
    let tail = z * z * (0.5 + z * (1.0 / 6.0 + z * (1.0 / 24.0 + z * middle)));
    let head = orrery_pair_of(1.0, z);
    let result = orrery_scaled(head.x + orrery_kept(head.y + r.y * head.x + tail), i32(twos) + power);
    return select(result, x.x, is_nan(x.x));
}

@componentwise fn orrery_exp(x: f64) -> f64 {
    return orrery_scaled_exp(orrery_Pair(x, 0.0), 0);
}

@componentwise fn orrery_exp2(x: f64) -> f64 {
    let bounded = clamp(x, -1100.0, 1100.0);
    let twos = round(bounded);
    let rest = orrery_pair_multiply(orrery_Pair(orrery_kept(bounded - twos), 0.0), orrery_ln2);
    return select(orrery_scaled_exp(rest, i32(twos)), x, is_nan(x));
}

// The power of 2 that leaves a positive number between sqrt(1/2) and sqrt(2).
fn orrery_nearest_power(x: f64) -> i32 {
    let is_subnormal = orrery_exponent(x) == -1023;
    let normal = select(x, x * 0x1p64, is_subnormal);
    let is_past_root = (orrery_words_of(normal).y & 0xfffffu) > 0x6a09eu;
    return orrery_exponent(normal) + i32(is_past_root) - select(0, 64, is_subnormal);
}

// ln m = 2 atanh((m - 1) / (m + 1)), for m from sqrt(1/2) to sqrt(2).
fn orrery_log_near_one(m: f64) -> orrery_Pair {
    let s = orrery_pair_divide(orrery_Pair(orrery_kept(m - 1.0), 0.0), orrery_pair_sum(m, 1.0));
    let square = orrery_pair_multiply(s, s);
    let z = square.x;
    let high = 2.0 / 15.0 + z * (2.0 / 17.0 + z * (2.0 / 19.0 + z * (2.0 / 21.0 + z * (2.0 / 23.0 + z * (2.0 / 25.0)))));
    let tail = z * (2.0 / 5.0 + z * (2.0 / 7.0 + z * (2.0 / 9.0 + z * (2.0 / 11.0 + z * (2.0 / 13.0 + z * high)))));
    let factor = orrery_pair_of(0.6666666666666666, 3.700743415417188e-17 + tail);
    return orrery_pair_add(2.0 * s, orrery_pair_multiply(orrery_pair_multiply(square, s), factor));
}

// For a positive, finite x.
fn orrery_pair_log(x: orrery_Pair) -> orrery_Pair {
    let power = orrery_nearest_power(x.x);
    let twos = orrery_pair_multiply(orrery_Pair(f64(power), 0.0), orrery_ln2);
    let rest = orrery_log_near_one(orrery_scaled(x.x, -power));
    return orrery_pair_add(twos, orrery_Pair(rest.x, rest.y + select(x.y / x.x, 0.0, x.y == 0.0)));
}

// `ordinary` if x is positive and finite, and else its logarithm.
fn orrery_log_or_limit(x: f64, ordinary: f64) -> f64 {
    let limit = select(select(x, orrery_nan(), x < 0.0), -orrery_infinity(), x == 0.0);
    return select(limit, ordinary, (x > 0.0) & is_finite(x));
}

@componentwise fn orrery_log(x: f64) -> f64 {
    return orrery_log_or_limit(x, orrery_pair_log(orrery_Pair(x, 0.0)).x);
}

@componentwise fn orrery_log2(x: f64) -> f64 {
    let power = orrery_nearest_power(x);
    let rest = orrery_pair_multiply(orrery_log_near_one(orrery_scaled(x, -power)), orrery_log2_e);
    return orrery_log_or_limit(x, orrery_pair_add(orrery_Pair(f64(power), 0.0), rest).x);
}

// As C's: a negative base can have a whole power.
@componentwise fn orrery_pow(x: f64, y: f64) -> f64 {
    let size = abs(x);
    let logarithm = orrery_pair_log(orrery_Pair(size, 0.0));
    let rough = y * orrery_log_or_limit(size, logarithm.x);
    let exponent = select(orrery_Pair(rough, 0.0), orrery_pair_multiply(logarithm, orrery_Pair(y, 0.0)), abs(rough) < 800.0);
    let is_whole = y == trunc(y);
    let is_odd = is_whole & (0.5 * y != trunc(0.5 * y));
    let power = select(orrery_scaled_exp(exponent, 0), 1.0, (y == 0.0) | ((size == 1.0) & !is_nan(y)) | (x == 1.0));
    return select(orrery_negated_if(power, orrery_is_negative(x) & is_odd), orrery_nan(), (x < 0.0) & is_finite(x) & !is_whole);
}

// Both are for x from -1 to 1.
fn orrery_small_sinh(x: f64) -> orrery_Pair {
    let z = x * x;
    let high = 1.0 + z * (1.0 / 156.0) * (1.0 + z * (1.0 / 210.0) * (1.0 + z * (1.0 / 272.0 + z * (1.0 / 93024.0))));
    let low = 1.0 / 6.0 + z * (1.0 / 120.0 + z * (1.0 / 5040.0 + z * (1.0 / 362880.0 + z * high * (1.0 / 39916800.0))));
    return orrery_pair_of(x, x * z * low);
}

fn orrery_small_cosh(x: f64) -> orrery_Pair {
    let sinh_x = orrery_small_sinh(x);
    return orrery_pair_sqrt(orrery_pair_add(orrery_Pair(1.0, 0.0), orrery_pair_multiply(sinh_x, sinh_x)));
}

@componentwise fn orrery_sinh(x: f64) -> f64 {
    let half = orrery_scaled_exp(orrery_Pair(abs(x), 0.0), -1);
    return orrery_negated_if(select(half - 0.25 / half, orrery_small_sinh(abs(x)).x, abs(x) < 1.0), orrery_is_negative(x));
}

@componentwise fn orrery_cosh(x: f64) -> f64 {
    let half = orrery_scaled_exp(orrery_Pair(abs(x), 0.0), -1);
    return half + 0.25 / half;
}

@componentwise fn orrery_tanh(x: f64) -> f64 {
    let size = abs(x);
    let small = orrery_pair_divide(orrery_small_sinh(size), orrery_small_cosh(size)).x;
    return orrery_negated_if(select(1.0 - 2.0 / (orrery_exp(2.0 * size) + 1.0), small, size < 1.0), orrery_is_negative(x));
}

// ln(x + sqrt(x^2 + one)), where `one` is 1 or -1.
fn orrery_log_with_root(x: f64, one: f64) -> f64 {
    let is_huge = x > 0x1p30;
    let pair = orrery_Pair(x, 0.0);
    let square = select(orrery_pair_multiply(orrery_pair_sum(x, 1.0), orrery_pair_sum(x, -1.0)),
                        orrery_pair_add(orrery_pair_multiply(pair, pair), orrery_Pair(1.0, 0.0)), one > 0.0);
    let logarithm = orrery_pair_log(select(orrery_pair_add(pair, orrery_pair_sqrt(square)), pair, is_huge));
    return select(orrery_pair_add(logarithm, select(orrery_Pair(), orrery_ln2, is_huge)).x, x, !is_finite(x));
}

@componentwise fn orrery_asinh(x: f64) -> f64 {
    let size = abs(x);
    let small = size - orrery_kept(size * size * size * (1.0 / 6.0));
    return orrery_negated_if(select(orrery_log_with_root(size, 1.0), small, size < 0x1p-14), orrery_is_negative(x));
}

@componentwise fn orrery_acosh(x: f64) -> f64 {
    return select(orrery_log_with_root(x, -1.0), orrery_nan(), x < 1.0);
}

@componentwise fn orrery_atanh(x: f64) -> f64 {
    let size = abs(x);
    let small = size + orrery_kept(size * size * size * (1.0 / 3.0));
    let ordinary = 0.5 * orrery_pair_log(orrery_pair_divide(orrery_pair_sum(1.0, size), orrery_pair_sum(1.0, -size))).x;
    let beyond = select(orrery_nan(), orrery_infinity(), size == 1.0);
    return orrery_negated_if(select(select(beyond, ordinary, size < 1.0), small, size < 0x1p-14), orrery_is_negative(x));
}

@componentwise fn orrery_inverseSqrt(x: f64) -> f64 {
    return 1.0 / orrery_kept(sqrt(x));
}
