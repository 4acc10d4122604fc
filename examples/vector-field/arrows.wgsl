const SPACING = 0.32;

// The field's direction in the plane of the charges. Stronger is longer and brighter.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= COLUMNS || id.y >= ROWS) { return; }
    let cell = SPACING * (vec2f(id.xy) + 0.5 - 0.5 * vec2f(COLUMNS, ROWS));
    let at = vec3f(cell.x, 0.0, cell.y);
    let e = field(at);
    let strength = saturate(1.0 + 0.17 * log(length(e.xyz) / 0.1));
    let arrow = SPACING * (0.3 + 0.6 * strength) * heading(at);
    write_Arrows(id.x + COLUMNS * id.y, at - 0.5 * arrow, arrow, 0.6 + strength, tint(e.w) * (0.08 + strength * strength));
}
