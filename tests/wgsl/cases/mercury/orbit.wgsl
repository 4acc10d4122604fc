fn main(@builtin(global_invocation_id) id: vec3u) {
    var x = Bodies[id.x].x;
    var v = Bodies[id.x].v;
    if (orrery.step == 0) { x = vec2(R0, 0); v = vec2(0, V0); }
    let weights = array<f64, 3>(W1 * DT, W0 * DT, W1 * DT); // Yoshida, fourth order
    for (var n = 0; n < 3 * STEPS; n++) {
        let h = weights[n % 3];
        x += 0.5 * h * v;
        let r2 = dot(x, x);
        v -= h * GM * x / (r2 * sqrt(r2)) * (1.0 + f64(id.x) * ALPHA / r2);
        x += 0.5 * h * v;
    }
    Bodies[id.x] = Body(x, v);
    let runge = vec2(v.y, -v.x) * (x.x * v.y - x.y * v.x) / GM - x / length(x);
    let centuries = f64(orrery.step + 1) * DT * STEPS / 100.0;
    Result.arcsec[id.x] = 3600.0 * degrees(atan2(runge.y, runge.x)) / centuries;
    Result.energyError[id.x] = (0.5 * dot(v, v) - GM / length(x)) / (-0.5 * GM / A0) - 1.0;
}
