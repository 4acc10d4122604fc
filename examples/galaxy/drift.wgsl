// Leapfrog is half a drift, a kick, and half a drift. This is the first half.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= BODIES) { return; }
    // Old stars give way to new ones on circular orbits, which keeps the disc cool enough to have arms.
    if (random() < Params.births * DT) { Bodies[id.x] = newborn(id.x, TAU * random()); }
    Places[id.x] = Bodies[id.x].place + 0.5 * DT * Bodies[id.x].velocity;
}
