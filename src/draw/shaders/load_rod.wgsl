// Tubes, cylinders, arrows and lines: base, vector, radius (unused by a line), padding, colour.

@group(1) @binding(1) var<storage, read> data: array<vec4f>;

// An arrow's radius is that of its head.
fn load(index: u32) -> Shape {
    let first = data[3u * index];
    let second = data[3u * index + 1u];
    let color = data[3u * index + 2u];
    let vector = vec3f(first.w, second.xy);
    let tip = first.xyz + vector;
    let radius = select(abs(second.z) * select(1.0, 0.03, KIND == ARROWS), 0.0, KIND == LINES);
    let has_size = any(vector != vec3f(0.0)) && (radius > 0.0 || KIND == LINES);
    return Shape(first.xyz, tip, tip, radius, color, color.a, finite(total(vec4f(tip, radius) + color)) && has_size);
}
