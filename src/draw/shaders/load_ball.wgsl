// Spheres and points: centre, radius (unused by a point), colour.

@group(1) @binding(1) var<storage, read> data: array<vec4f>;

fn load(index: u32) -> Shape {
    let place = data[2u * index];
    let color = data[2u * index + 1u];
    let radius = select(0.0, abs(place.w), KIND == SPHERES);
    let sound = finite(total(vec4f(place.xyz, radius) + color)) && (radius > 0.0 || KIND == POINTS);
    return Shape(place.xyz, place.xyz, place.xyz, radius, color, color.a, sound);
}
