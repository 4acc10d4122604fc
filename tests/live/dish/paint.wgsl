@fragment
fn fs_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let place = pixel.xy / orrery.resolution;
    for (var i = 0u; i < min(Result.crumbs, 8u); i++) {
        let apart = abs(place - Crumbs[i]);
        if (select(max(apart.x, apart.y), length(apart), Params.shape == 0.0) < 0.08) { return vec4f(1.0); }
    }
    return vec4f(Params.red, Params.green, Params.blue, 1.0);
}
