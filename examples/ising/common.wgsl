fn site(cell: vec2i) -> i32 {
    let at = wrap(cell, vec2i(W, H));
    return at.x + W * at.y;
}
