// What the repairs put in place of operations that a driver or compiler gets wrong.

// Unsigned `%` needs no guard against overflow, and gives 0 for a divisor of 0, as WGSL asks.
@componentwise fn orrery_remainder(a: i32, b: i32) -> i32 {
    let size = i32(u32(abs(a)) % u32(abs(b)));
    return select(size, -size, a < 0);
}

fn orrery_halves_of(word: u32) -> vec2h {
    return vec2h(unpack2x16float(word));
}

fn orrery_halves_of(words: vec2u) -> vec4h {
    return vec4h(orrery_halves_of(words.x), orrery_halves_of(words.y));
}

// The two parts of what `frexp` gives.

@componentwise fn orrery_frexp_exp(x: f16) -> i32 {
    return frexp(f32(x)).exp;
}

@componentwise fn orrery_frexp_fract(x: f16) -> f16 {
    return f16(frexp(f32(x)).fract);
}

@componentwise fn orrery_frexp_exp(x: f64) -> i32 {
    return select(orrery_exponent(x) + 1, 0, x == 0.0);
}

@componentwise fn orrery_frexp_fract(x: f64) -> f64 {
    return orrery_scaled(x, -orrery_frexp_exp(x));
}
