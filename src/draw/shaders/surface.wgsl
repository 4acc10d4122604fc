// The fragment stage of shapes that are drawn as they are. Their file supplies `light(surface, is_front) -> f32`.

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec4f,
    @location(1) form: vec4f, // whatever `light` needs
}

fn no_surface() -> Surface {
    return Surface(NOWHERE, vec4f(), vec4f());
}

@fragment
fn nearest(surface: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return vec4f(surface.color.rgb * light(surface, is_front), surface.color.a);
}

@fragment
fn summed(surface: Surface, @builtin(front_facing) is_front: bool) -> Sums {
    return sums_of(vec4f(surface.color.rgb * light(surface, is_front), surface.color.a));
}
