const ROW = u32(SECTORS + 1);

// The one vertex that stands for all at the same place: both sides of the seam, or a whole ring at a pole.
// Copies work from its values alone, so they come out the same to the last bit and the surface cannot tear.
fn original(ring: u32, sector: u32) -> u32 {
    return ROW * ring + select(sector % SECTORS, 0u, ring == 0u || ring == RINGS);
}
