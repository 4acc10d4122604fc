fn main(cell: vec2i) {
    T[cell] = cos(TAU * f32(cell.x) / AROUND) * sin(PI * f32(cell.y + 1) / (ALONG + 1));
}
