@compute @workgroup_size(1)
fn main() {
    Result.steps += 1u;
    Result.circle = vec2f(cos(orrery.time), sin(orrery.time));
    for (var i = 0u; i < 12u; i++) { Result.squares[i] = f32(i * i); }
    write_Balls(0u, vec3f(-1.5, 0.0, 0.0), 0.8, vec4f(1.0, 0.1, 0.1, 1.0));
    write_Balls(1u, vec3f(1.5, 0.0, 0.0), 0.8, vec4f(0.1, 0.1, 1.0, 1.0));
}
