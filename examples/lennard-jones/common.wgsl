fn box() -> f32 { return pow(ATOMS / Params.density, 1.0 / 3.0); }

// Cells are at least a cutoff wide, so an atom feels only the 27 around it.
fn cells() -> i32 { return i32(box() / CUTOFF); }

fn cell_of(place: vec3f) -> vec3i { return min(vec3i(place / box() * f32(cells())), vec3i(cells() - 1)); }

// For a cell in the box, or one beyond its edge.
fn cell_index(cell: vec3i) -> i32 {
    let n = cells();
    return dot(cell + n * (vec3i(cell < vec3i(0)) - vec3i(cell >= vec3i(n))), vec3i(1, n, n * n));
}
