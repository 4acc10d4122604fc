// A Gaussian packet, moving right. Its imaginary part is kept half a step ahead of its real part.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= W || id.y >= H) { return; }
    let away = vec2f(id.xy) + 0.5 - vec2f(0.52 * WALL, 0.5 * H);
    let size = exp(-dot(away, away) / (4.0 * WIDTH * WIDTH)) / (sqrt(TAU) * WIDTH);
    let phase = Params.wavenumber * away.x;
    let energy = 1.0 - cos(Params.wavenumber);
    set_psi(id.x + W * id.y, size * vec2f(cos(phase), sin(phase - 0.5 * DT * energy)));
    Potential[id.x + W * id.y] = select(0.0, Params.height, in_wall(vec2f(id.xy) + 0.5));
    Absorbed[id.x + W * id.y] = 0.0;
}
