const LAST = vec2i(COLUMNS - 1, ROWS - 1);

fn index(at: vec2i) -> i32 { return at.x + COLUMNS * at.y; }

fn mass(at: vec2i) -> Mass { return Cloth[index(clamp(at, vec2i(0), LAST))]; }

fn normal(at: vec2i) -> vec3f {
    let across = mass(at + vec2i(1, 0)).place - mass(at - vec2i(1, 0)).place;
    let down = mass(at + vec2i(0, 1)).place - mass(at - vec2i(0, 1)).place;
    return normalize(cross(down, across) + 1e-12);
}

fn is_on_ring(at: vec2i) -> bool { return at.y == 0 && at.x % RING_EVERY == 0; }
