// Where a coordinate, which may lie beyond either end, falls on an axis of `side` cells.

fn orrery_clamped(x: i32, side: u32) -> u32 {
    return u32(clamp(x, 0, i32(side - 1u)));
}

// Whole turns are added so that the remainder can be unsigned, which is far quicker.
fn orrery_wrapped(x: i32, side: u32) -> u32 {
    return (u32(x) + 0x80000000u / side * side) % side;
}

fn orrery_mirrored(x: i32, side: u32) -> u32 {
    let within_two = u32(max(x, -1 - x)) % (2u * side);
    return min(within_two, 2u * side - 1u - within_two);
}
