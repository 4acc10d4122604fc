const STEP = 0.07;
const BALL = 0.2;

// Follows the field out of the positive charge by the midpoint rule, until it ends on the negative one.
@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= LINES) { return; }
    // The lines leave the upper half only, so that the arrows stay in view.
    var at = source() + 0.9 * BALL * spread(id.x, 2u * LINES);
    for (var i = 0u; i < PIECES; i++) {
        let ended = distance(at, -source()) < BALL && Params.negative < 0.0;
        let step = STEP * heading(at + 0.5 * STEP * heading(at));
        let e = field(at);
        let glow = saturate(1.0 + 0.22 * log(length(e.xyz) / 0.1));
        write_Lines(id.x * PIECES + i, at, step, 0.007 * glow, vec4f(1.3 * glow * tint(e.w), f32(!ended && glow > 0.0)));
        at += select(step, vec3f(0.0), ended);
    }
    if (id.x == 0u) {
        write_Charges(0u, source(), BALL, 4.0 * tint(1.0));
        write_Charges(1u, -source(), BALL, 4.0 * tint(-1.0));
    }
}
