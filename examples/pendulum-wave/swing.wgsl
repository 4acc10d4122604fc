const SUBSTEPS = 32;

// Leapfrog on the full equation, with no small-angle approximation.
@compute @workgroup_size(PENDULUMS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var p = Pendulums[id.x];
    let dt = orrery.dt / SUBSTEPS;
    let before = p.angle;
    for (var i = 0; i < SUBSTEPS; i++) {
        p.angle += 0.5 * dt * p.spin;
        p.spin -= dt * Params.gravity / p.length * sin(p.angle);
        p.angle += 0.5 * dt * p.spin;
    }

    // It passes the bottom twice in a period.
    if ((before > 0.0) != (p.angle > 0.0)) {
        let crossing = orrery.time + orrery.dt * before / (before - p.angle);
        if (id.x == 0u && p.lastCrossing > 0.0) { Result.period = 2.0 * (crossing - p.lastCrossing); }
        p.lastCrossing = crossing;
    }
    Pendulums[id.x] = p;

    let mean = workgroup_sum(p.angle) / PENDULUMS;
    if (id.x == 0u) { Result.inStep = mean / radians(Params.amplitude); }
}
