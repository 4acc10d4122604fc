const BORDER = 24.0;

// The border soaks the wave up, and keeps count of what it took. A workgroup does one row, and sums it.
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) lane: u32) {
    var sums = vec2f(0.0); // everywhere, and beyond the wall
    for (var x = lane; x < W; x += 64) {
        let i = x + W * row.x;
        let depth = saturate(1.0 - f32(min(min(x, W - 1 - x), min(row.x, H - 1 - row.x))) / BORDER);
        let kept = exp(-0.15 * depth * depth * STEPS * DT);
        let probability = dot(psi(i), psi(i));
        sums += (probability + Absorbed[i]) * vec2f(1.0, f32(x >= WALL));
        Absorbed[i] += probability * (1.0 - kept * kept);
        Exposure[i] = 0.998 * Exposure[i] + probability;
        set_psi(i, kept * psi(i));
    }
    let total = workgroup_sum(sums);
    if (lane == 0u) { Rows[row.x] = total; }
}
