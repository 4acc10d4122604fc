fn residual(i: u32) -> f32 {
    let cells = f32(arrayLength(&U0) - 1);
    return F0[i] + (U0[i - 1] - 2 * U0[i] + U0[i + 1]) * cells * cells;
}
