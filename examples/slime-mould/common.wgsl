// A cell of the trail is one word: the number of agents on it, above its density in fixed point.
// One atomic addition then both leaves a deposit and marks the cell as taken.
const DENSITY_BITS = 25u;
const OCCUPANT = 1u << DENSITY_BITS;
const UNIT = 16384.0;

fn cell_of(position: vec2f) -> u32 {
    return u32(position.x) + GRID * u32(position.y);
}

fn towards(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

// The four cells round a place, and how far between them it lies.
struct Corners {
    cells: vec4u,
    part: vec2f,
}

fn corners_of(position: vec2f) -> Corners {
    let place = clamp(position - 0.5, vec2f(0.0), vec2f(GRID - 1.001));
    return Corners(cell_of(place) + vec4u(0u, 1u, GRID, GRID + 1u), fract(place));
}

fn blend_density(words: vec4u, part: vec2f) -> f32 {
    let density = vec4f(words & vec4u(OCCUPANT - 1u));
    let rows = mix(density.xz, density.yw, part.x);
    return mix(rows.x, rows.y, part.y) / UNIT;
}

// For the shaders that bind the current trail read-only.
fn density_at(position: vec2f) -> f32 {
    let near = corners_of(position);
    let words = vec4u(Trail[near.cells.x], Trail[near.cells.y], Trail[near.cells.z], Trail[near.cells.w]);
    return blend_density(words, near.part);
}

// Sleepers come last, over many bins so that they do not queue for one counter.
fn bin_of(agent: Agent, index: u32) -> u32 {
    let tile = vec2u(agent.position) / TILE;
    return select(TILES * TILES + index % SLEEPER_BINS, tile.x + TILES * tile.y, agent.fed > 0.0);
}

// 0 at the flake's centre and 1 on its rim.
fn flake_radius(flake: u32, at: vec2f) -> f32 {
    let oat = Oats.flakes[flake];
    let along = towards(oat.angle);
    let offset = at - oat.at;
    return length(vec2f(dot(offset, along), offset.y * along.x - offset.x * along.y) / oat.size);
}
