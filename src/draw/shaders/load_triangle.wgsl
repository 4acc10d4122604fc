// The three layouts of triangles.

@group(1) @binding(1) var<storage, read> data: array<f32>;

const VERTEX_FLOATS = select(7u, 10u, KIND == VERTEX_COLOR_NORMAL);

fn three(at: u32) -> vec3f {
    return vec3f(data[at], data[at + 1u], data[at + 2u]);
}

fn vertex_place(vertex: u32) -> vec3f {
    return three(select(vertex * VERTEX_FLOATS, vertex * 3u + vertex / 3u * 4u, KIND == TRIANGLE_COLOR));
}

fn vertex_color(vertex: u32) -> vec4f {
    let at = select(vertex * VERTEX_FLOATS + 3u, vertex / 3u * 13u + 9u, KIND == TRIANGLE_COLOR);
    return vec4f(three(at), data[at + 3u]);
}

fn load(index: u32) -> Shape {
    let v = 3u * index;
    let p = mat3x3f(vertex_place(v), vertex_place(v + 1u), vertex_place(v + 2u));
    let c = mat3x4f(vertex_color(v), vertex_color(v + 1u), vertex_color(v + 2u));
    let has_size = any(p[0] != p[1]) && any(p[0] != p[2]);
    let sound = finite(total(vec4f(p[0] + p[1] + p[2], 0.0) + c[0] + c[1] + c[2])) && has_size;
    return Shape(p[0], p[1], p[2], 0.0, max(c[0], max(c[1], c[2])), min(c[0].a, min(c[1].a, c[2].a)), sound);
}
