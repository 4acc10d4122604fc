// Gusts are a swirling pattern that the wind carries along.
fn main(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if (any(at > LAST)) { return; }
    let mean = vec3f(-0.6, 0.1, 0.8);
    Wind[index(at)] = Params.wind * (mean + 0.35 * curl_noise(0.45 * (mass(at).place - 0.6 * Params.wind * orrery.time * mean)));
}
