// The wave equation: each bead is pulled towards the height of its neighbours.
fn height_at(place: vec2i) -> f32 {
    let inside = clamp(place, vec2i(0), vec2i(SIDE - 1));
    return BeadsBefore[inside.x + SIDE * inside.y].height;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= SIDE || id.y >= SIDE) { return; }
    let index = id.x + SIDE * id.y;
    let here = vec2i(id.xy);
    let around = height_at(here + vec2i(1, 0)) + height_at(here - vec2i(1, 0))
        + height_at(here + vec2i(0, 1)) + height_at(here - vec2i(0, 1));

    var bead = BeadsBefore[index];
    bead.speed += orrery.dt * (Params.stiffness * (around - 4.0 * bead.height) - Params.damping * bead.speed);
    bead.height += orrery.dt * bead.speed;
    Beads[index] = bead;

    let place = vec2f(id.xy) - 0.5 * (SIDE - 1);
    write_Balls(index, vec3f(place.x, bead.height, place.y), 0.5, vec4f(turbo(0.25 + 0.25 * bead.height), 1.0));
    if (all(id.xy == vec2u(SIDE / 2))) { Result.centre = bead.height; }
}
