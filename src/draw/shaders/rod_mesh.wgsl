// A thick rod is its outline turned about its axis: one strip of triangles, a band for each edge of the
// outline. Neighbouring bands share a point, so the triangles that join them have no area.

// Along the axis, and out from it.
fn outline(rod: Rod, index: u32) -> vec2f {
    switch (index + u32(KIND == TUBES)) {
        case 0u: { return vec2f(); }
        case 1u: { return vec2f(0.0, shaft_radius(rod, 0.0)); }
        case 2u: { return vec2f(rod.neck, shaft_radius(rod, rod.neck)); }
        case 3u: { return vec2f(rod.neck, select(0.0, head_radius(rod), KIND == ARROWS)); }
        default: { return vec2f(rod.length, 0.0); }
    }
}

fn holds_eye(rod: Rod) -> bool {
    let along = -dot(rod.base, rod.axis);
    let within = along > 0.0 && along < rod.neck && length(rod.base + rod.axis * along) < rod.radius;
    return within && view.perspective > 0.0;
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Surface {
    let shape = load(found.rods[instance]);
    if (!is_drawn(shape)) {
        return no_surface();
    }
    let rod = rod_of(shape);
    let per_band = 2u * (found.sides + 1u);
    let band = vertex / per_band;
    let start = outline(rod, band);
    let end = outline(rod, band + 1u);
    let at = select(start, end, (vertex & 1u) == 1u);

    // Fixed in the world, so that facets do not swim as the camera moves. Turning the other way round makes
    // the inside the face that is kept.
    let first = view.rotation * perpendicular(rod.axis * view.rotation);
    let second = cross(first, rod.axis) * select(1.0, -1.0, KIND == CYLINDERS && holds_eye(rod));
    let step = TAU / f32(found.sides);
    let angle = f32(vertex % per_band / 2u % found.sides) * step;
    let p = rod.base + rod.axis * at.x + (first * cos(angle) + second * sin(angle)) * at.y;

    // The sun's part along the normal is A + B cos(angle) + C sin(angle), and the angle is exact at each pixel.
    let edge = normalize(end - start + vec2f(1e-18, 0.0));
    let sun = vec3f(-edge.y * dot(rod.axis, SUN), edge.x * dot(first, SUN), edge.x * dot(second, SUN));
    return Surface(to_clip(p), drawn_color(shape.color), vec4f(sun, f32(vertex % per_band / 2u) * step));
}

fn light(surface: Surface, is_front: bool) -> f32 {
    var angle = surface.form.w;
    if (FACETS > 0u) {
        let step = TAU / f32(max(FACETS, 1u));
        angle = (floor(angle / step) + 0.5) * step;
    }
    let sun = dot(surface.form.xyz, vec3f(1.0, cos(angle), sin(angle)));
    return rod_light(max(select(-sun, sun, is_front), 0.0));
}
