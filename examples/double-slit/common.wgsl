fn in_wall(place: vec2f) -> bool {
    let slit = (place.y - H / 2.0) / Params.separation + (Params.slits - 1.0) / 2.0;
    let nearest = clamp(round(slit), 0.0, max(Params.slits - 1.0, 0.0));
    let is_open = Params.slits > 0.0 && abs(slit - nearest) * Params.separation < Params.gap / 2.0 + 0.01;
    return place.x >= WALL && place.x < WALL + Params.thickness && !is_open;
}

fn psi(i: u32) -> vec2f { return vec2f(Psi[i], Psi[i + W * H]); }

fn set_psi(i: u32, value: vec2f) {
    Psi[i] = value.x;
    Psi[i + W * H] = value.y;
}
