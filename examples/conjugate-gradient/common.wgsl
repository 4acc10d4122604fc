const ROW = N + 1;

// The nodes of the rim stay at 0.
fn is_inside(i: u32) -> bool { return i % ROW > 0 && i % ROW < N && i > ROW && i < N * ROW; }

// A dot product takes two dispatches. Each workgroup leaves its part, and then one workgroup adds the parts.
fn leave_part(i: u32, term: f32) {
    let part = workgroup_sum(term);
    if (i % 256 == 0) { Parts[i / 256] = part; }
}

fn sum_of_parts(lane: u32) -> f32 {
    var sum = 0.0;
    for (var i = lane; i < GROUPS; i += 256) { sum += Parts[i]; }
    return workgroup_sum(sum);
}

// Nothing is left to solve when a denominator reaches 0.
fn ratio(above: f32, below: f32) -> f32 { return select(0.0, above / below, below > 0.0); }
