// From linear light to what a display shows. The tone maps are numbered as ToneMap is.

// Half floats overflow to infinity, and an author's pass may write anything.
fn sane_light(color: vec3f) -> vec3f {
    let bits = bitcast<vec3u>(color);
    return min(select(color, vec3f(), bits > vec3u(0x7f800000u)), vec3f(65504.0));
}

// Khronos PBR Neutral: keeps hues, and leaves all but the brightest colours nearly as they are.
fn neutral(light: vec3f) -> vec3f {
    let least = min(light.r, min(light.g, light.b));
    let color = light - select(0.04, least - 6.25 * least * least, least < 0.08);
    let peak = max(color.r, max(color.g, color.b));
    if (peak < 0.76) {
        return color;
    }
    let squeezed = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(vec3f(squeezed), color * (squeezed / peak), 1.0 / (0.15 * (peak - squeezed) + 1.0));
}

fn tone_mapped(c: vec3f, tone_map: u32) -> vec3f {
    switch (tone_map) {
        // Narkowicz's fit to the ACES film curve.
        case 1u: { return saturate(c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14)); }
        case 2u: { return neutral(c); }
        case 3u: { return c / (1.0 + c); }
        default: { return saturate(c); }
    }
}
