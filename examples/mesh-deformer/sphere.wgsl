// The sphere at rest, and its triangles.
@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= VERTICES) { return; }
    let ring = id.x / ROW;
    let sector = id.x % ROW;
    let index = original(ring, sector);
    let polar = PI * f32(ring) / RINGS;
    let round = TAU * f32(index % ROW) / SECTORS;
    let rest = normalize(vec3f(sin(polar) * sin(round), cos(polar), sin(polar) * cos(round)));
    Mesh[id.x] = Vertex(rest, f32(sector) / SECTORS, vec3f(0.0), f32(ring) / RINGS, rest, 0.0, rest, unit_float(hash(index)));

    if (ring < RINGS && sector < SECTORS) {
        let corners = array(0u, ROW, 1u, 1u, ROW, ROW + 1u);
        for (var i = 0u; i < 6u; i++) {
            Indices[6u * (SECTORS * ring + sector) + i] = id.x + corners[i];
        }
    }
}
