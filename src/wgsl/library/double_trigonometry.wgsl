// Angles for doubles. The series are Taylor's, cut off below the last bit.

const orrery_right_angle = orrery_Pair(1.5707963267948966, 6.123233995736766e-17);

// An angle as a number of right angles, of which the last two bits count, and the rest, from -pi/4 to pi/4.
struct orrery_Turned {
    quarters: u32,
    rest: orrery_Pair,
}

// The bits of 2/pi, from 64 places before the point.
const orrery_two_over_pi = array(
    0u, 0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu, 0xdebbc561u,
    0xb7246e3au, 0x424dd2e0u, 0x06492eeau, 0x09d1921cu, 0xfe1deb1cu, 0xb129a73eu, 0xe88235f5u, 0x2ebb4484u,
    0xe99c7026u, 0xb45f7e41u, 0x3991d639u, 0x835339f4u, 0x9c845f8bu, 0xbdf9283bu, 0x1ff897ffu, 0xde05980fu,
    0xef2f118bu, 0x5a0a6d1fu, 0x6d367ecfu, 0x27cb09b7u, 0x4f463f66u, 0x9e5fea2du, 0x7527bac7u, 0xebe5f17bu,
    0x3d0739f7u, 0x8a5292eau, 0x6bfb5fb1u, 0x1f8d5d08u, 0x56033046u, 0xfc7b6babu);

// Payne and Hanek's method: only 192 bits of 2/pi bear on x * 2/pi, once whole turns are dropped.
fn orrery_turn_huge(x: f64) -> orrery_Turned {
    let words = orrery_words_of(x);
    let first_bit = u32(orrery_exponent(x) + 10);
    var product = vec4u(); // its top 128 bits, highest first
    var carry = u64(0u);
    var word = first_bit / 32u + 6u;
    var after = orrery_two_over_pi[word];
    while (word > first_bit / 32u) {
        word--;
        let before = orrery_two_over_pi[word];
        let bits = u64(u32(((u64(before) << 32u) | u64(after)) >> (32u - first_bit % 32u)));
        let low = bits * u64(words.x) + u64(u32(carry));
        carry = (low >> 32u) + (carry >> 32u) + bits * u64((words.y & 0xfffffu) | 0x100000u);
        product = vec4u(u32(low), product.xyz);
        after = before;
    }
    // The top two bits count right angles, and the others are a signed fraction of one.
    let head = orrery_pair_sum(f64(i32(product.x << 2u) >> 2u) * 0x1p-30, f64(product.y) * 0x1p-62);
    let tail = orrery_pair_sum(f64(product.z) * 0x1p-94, f64(product.w) * 0x1p-126);
    return orrery_Turned((product.x + 0x20000000u) >> 30u, orrery_pair_multiply(orrery_pair_add(head, tail), orrery_right_angle));
}

// For x from 0 up.
fn orrery_turn(x: f64) -> orrery_Turned {
    if (x > 0x1p20) {
        return orrery_turn_huge(x);
    }
    // Cody and Waite's method: the first three parts of pi/2 have only 33 bits, so their products are exact.
    let quarters = round(x * (2.0 / PI));
    let second = orrery_pair_sum(x - quarters * 0x1.921fb544p+0, quarters * -0x1.0b4611a6p-34);
    let third = orrery_pair_sum(second.x, quarters * -0x1.3198a2ep-69);
    return orrery_Turned(u32(quarters), orrery_pair_of(third.x, second.y + third.y - quarters * 0x1.b839a252049c1p-104));
}

// The sine of `rest` after that many right angles.
fn orrery_turned_sine(quarters: u32, rest: orrery_Pair) -> orrery_Pair {
    let r = rest.x;
    let z = r * r;
    var value: orrery_Pair;
    if (quarters % 2u == 0u) {
        let high = 1.0 - z * (1.0 / 156.0) * (1.0 - z * (1.0 / 210.0 - z * (1.0 / 57120.0)));
        let low = 1.0 / 6.0 - z * (1.0 / 120.0 - z * (1.0 / 5040.0 - z * (1.0 / 362880.0 - z * high * (1.0 / 39916800.0))));
        value = orrery_pair_of(r, rest.y * (1.0 - 0.5 * z) - r * z * low);
    } else {
        let high = 1.0 - z * (1.0 / 182.0) * (1.0 - z * (1.0 / 240.0 - z * (1.0 / 73440.0)));
        let low = 1.0 / 24.0 - z * (1.0 / 720.0 - z * (1.0 / 40320.0 - z * (1.0 / 3628800.0 - z * high * (1.0 / 479001600.0))));
        let head = orrery_pair_of(1.0, -0.5 * z);
        value = orrery_pair_of(head.x, head.y + (z * z * low - r * rest.y));
    }
    return select(value, -value, quarters % 4u >= 2u);
}

@componentwise fn orrery_sin(x: f64) -> f64 {
    let turned = orrery_turn(abs(x));
    let sine = orrery_negated_if(orrery_turned_sine(turned.quarters, turned.rest).x, orrery_is_negative(x));
    return select(orrery_nan(), sine, is_finite(x));
}

@componentwise fn orrery_cos(x: f64) -> f64 {
    let turned = orrery_turn(abs(x));
    return select(orrery_nan(), orrery_turned_sine(turned.quarters + 1u, turned.rest).x, is_finite(x));
}

@componentwise fn orrery_tan(x: f64) -> f64 {
    let turned = orrery_turn(abs(x));
    let ratio = orrery_pair_divide(orrery_turned_sine(turned.quarters, turned.rest), orrery_turned_sine(turned.quarters + 1u, turned.rest));
    return select(orrery_nan(), orrery_negated_if(ratio.x, orrery_is_negative(x)), is_finite(x));
}

// The angle of (run, rise), for a rise and a run from 0 up of which the larger is near 1.
fn orrery_first_quadrant(rise: orrery_Pair, run: orrery_Pair) -> orrery_Pair {
    let is_steep = rise.x > run.x;
    let low = select(rise, run, is_steep);
    let high = select(run, rise, is_steep);
    // Turning back by atan(0), atan(1/2) or atan(1) leaves a tangent below 0.24.
    let is_past_half = low.x > 0.72 * high.x;
    let slope: f64 = select(select(0.0lf, 0.5lf, low.x > 0.236 * high.x), 1.0lf, is_past_half);
    let turned = select(2.0 * slope * orrery_Pair(0.4636476090008061, 2.2698777452961687e-17), 0.5 * orrery_right_angle, is_past_half);
    let t = orrery_pair_divide(orrery_pair_add(low, -slope * high), orrery_pair_add(high, slope * low));
    let z = t.x * t.x;
    let far = 1.0 / 15.0 - z * (1.0 / 17.0 - z * (1.0 / 19.0 - z * (1.0 / 21.0 - z * (1.0 / 23.0 - z * (1.0 / 25.0)))));
    let near = 1.0 / 3.0 - z * (1.0 / 5.0 - z * (1.0 / 7.0 - z * (1.0 / 9.0 - z * (1.0 / 11.0 - z * (1.0 / 13.0 - z * far)))));
    let angle = orrery_pair_add(turned, orrery_Pair(t.x, t.y - t.x * z * near));
    return select(angle, orrery_pair_add(orrery_right_angle, -angle), is_steep);
}

fn orrery_mirrored_if(angle: orrery_Pair, mirrors: bool) -> f64 {
    return select(angle.x, orrery_pair_add(2.0 * orrery_right_angle, -angle).x, mirrors);
}

@componentwise fn orrery_atan2(y: f64, x: f64) -> f64 {
    let sizes = abs(vec2(y, x));
    let larger = max(sizes.x, sizes.y);
    let power = -orrery_exponent(larger);
    var sides = vec2(orrery_scaled(sizes.x, power), orrery_scaled(sizes.y, power));
    sides = select(sides, vec2<f64>(sizes == vec2(larger)), !is_finite(larger));
    sides = select(sides, vec2<f64>(0.0, 1.0), larger == 0.0);
    let angle = orrery_mirrored_if(orrery_first_quadrant(orrery_Pair(sides.x, 0.0), orrery_Pair(sides.y, 0.0)), orrery_is_negative(x));
    return select(orrery_negated_if(angle, orrery_is_negative(y)), orrery_nan(), is_nan(x) | is_nan(y));
}

@componentwise fn orrery_atan(x: f64) -> f64 {
    return orrery_atan2(x, 1.0lf);
}

// sqrt(1 - x^2)
fn orrery_other_side(x: f64) -> orrery_Pair {
    return orrery_pair_sqrt(orrery_pair_multiply(orrery_pair_sum(1.0, x), orrery_pair_sum(1.0, -x)));
}

@componentwise fn orrery_asin(x: f64) -> f64 {
    let angle = orrery_first_quadrant(orrery_Pair(abs(x), 0.0), orrery_other_side(x)).x;
    return select(orrery_nan(), orrery_negated_if(angle, orrery_is_negative(x)), abs(x) <= 1.0);
}

@componentwise fn orrery_acos(x: f64) -> f64 {
    let angle = orrery_first_quadrant(orrery_other_side(x), orrery_Pair(abs(x), 0.0));
    return select(orrery_nan(), orrery_mirrored_if(angle, x < 0.0), abs(x) <= 1.0);
}

@componentwise fn orrery_degrees(x: f64) -> f64 {
    return x * (180.0 / PI);
}

@componentwise fn orrery_radians(x: f64) -> f64 {
    return x * (PI / 180.0);
}
