// Visscher's leapfrog for Schrödinger's equation: Re += dt H Im, and then Im -= dt H Re.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x == 0 || id.y == 0 || id.x >= W - 1 || id.y >= H - 1) { return; }
    let cell = id.x + W * id.y;
    let i = cell + (1 - Half.part) * W * H;
    let laplacian = Psi[i - 1] + Psi[i + 1] + Psi[i - W] + Psi[i + W] - 4.0 * Psi[i];
    Psi[cell + Half.part * W * H] += select(DT, -DT, Half.part == 1) * (-0.5 * laplacian + Potential[cell] * Psi[i]);
}
