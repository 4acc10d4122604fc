// Raises a bump in the middle of the sheet.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= SIDE || id.y >= SIDE) { return; }
    let away = distance(vec2f(id.xy), vec2f(SIDE / 2));
    Beads[id.x + SIDE * id.y] = Bead(12.0 * exp(-away * away / 14.0), 0.0);
}
