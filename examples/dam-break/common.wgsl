const SIZE = vec2i(W, H);
const PLACES = array(vec2f(0.0, 0.45), vec2f(0.0, -0.45), vec2f(0.65, 0.0), vec2f(1.3, 0.45), vec2f(1.3, -0.45));

fn centre(cell: vec2i) -> vec2f { return CELL * (vec2f(cell) + 0.5 - 0.5 * vec2f(SIZE)); }

fn water(cell: vec2i) -> vec3f {
    let at = clamp(cell, vec2i(0), SIZE - 1);
    return Water[at.x + W * at.y];
}

fn is_solid(cell: vec2i) -> bool {
    var nearest = 9.0;
    for (var i = 0; i < PILLARS; i++) { nearest = min(nearest, distance(centre(cell), PLACES[i])); }
    return nearest < Params.radius || any(cell < vec2i(0)) || any(cell >= SIZE);
}
