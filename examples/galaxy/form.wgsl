// A golden angle between each body and the next lays them out as evenly as a sunflower's seeds.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= BODIES) { return; }
    Bodies[id.x] = newborn(id.x, TAU * unit_float(id.x * 0x9e3779b9u));
}
