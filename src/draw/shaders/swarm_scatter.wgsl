// Finds the nearest solid point at each pixel. For a swarm this is much faster than the rasteriser.

@group(1) @binding(2) var<storage, read> found: Found;
// For each pixel: the inverted bits of its depth, and 1 + the index of its point.
@group(2) @binding(0) var<storage, read_write> pixels: array<atomic<u32>>;

fn scatter(first: u32, step: u32, depths_are_known: bool) {
    for (var i = first; i < layer.count; i += step) {
        let shape = load(i);
        let clip = to_clip(to_view(shape.a));
        let at = to_pixel(clip);
        let in_view = clip.z >= 0.0 && clip.z <= clip.w && all(at >= vec2f(0.0)) && all(at < view.size);
        if (opacity_of(shape) == SOLID && in_view) {
            let slot = 2u * (u32(at.y) * u32(view.size.x) + u32(at.x));
            let nearness = ~bitcast<u32>(abs(clip.z / clip.w));
            let best = atomicLoad(&pixels[slot]);
            if (!depths_are_known && nearness > best) {
                atomicMax(&pixels[slot], nearness);
            } else if (depths_are_known && nearness == best) {
                atomicMax(&pixels[slot + 1u], i + 1u);
            }
        }
    }
}

@compute @workgroup_size(256)
fn find_depths(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    scatter(id.x, 256u * groups.x, false);
}

@compute @workgroup_size(256)
fn find_points(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    scatter(id.x, 256u * groups.x, true);
}
