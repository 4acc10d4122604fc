fn main(cell: vec2i) {
    if (all(cell == vec2i(0, (ALONG - 1) / 2))) { Result.peak = T[cell]; }
    if (T[cell] > 0.0) { atomicAdd(&Result.warm, 1u); }
}
