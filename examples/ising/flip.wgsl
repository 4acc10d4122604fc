// Metropolis's rule on one colour of a chequerboard, whose neighbours all have the other colour and so keep still.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (2 * id.x >= W || id.y >= H) { return; }
    let c = vec2i(vec2u(2 * id.x + (id.y + Sweep.parity) % 2, id.y));
    let i = site(c);
    let around = Spins[site(c + vec2i(1, 0))] + Spins[site(c - vec2i(1, 0))] + Spins[site(c + vec2i(0, 1))] + Spins[site(c - vec2i(0, 1))];
    let cost = 2.0 * f32(Spins[i]) * (f32(around) + Params.field);
    let temperature = Params.temperature + Params.gradient * (f32(c.x) / W - 0.5);
    if (random() < exp(-cost / temperature)) { Spins[i] *= -1; }
    Recent[i] = mix(Recent[i], f32(Spins[i]), 0.025);
}
