// Puts the points that swarm_scatter.wgsl found into the picture and its depth buffer.

@group(2) @binding(0) var<storage, read> pixels: array<vec2u>;

struct Point {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn show(@builtin(position) at: vec4f) -> Point {
    let pixel = pixels[u32(at.y) * u32(view.size.x) + u32(at.x)];
    if (pixel.y == 0u) {
        discard;
    }
    return Point(drawn_color(load(max(pixel.y, 1u) - 1u).color), bitcast<f32>(~pixel.x));
}
