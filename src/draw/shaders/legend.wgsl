// Draws the marks twice: first a halo of the background's colour, which keeps them legible, then the ink.

@group(0) @binding(3) var<storage, read> marks: array<Mark>;

const HALO = 2.0; // pixels

struct Stroke {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) mark: u32,
    @location(1) @interpolate(flat) is_ink: u32,
}

fn turned(v: vec2f) -> vec2f {
    return vec2f(v.y, -v.x);
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, @builtin(instance_index) is_ink: u32) -> Stroke {
    let mark = marks[vertex / 6u];
    let corner = quad_corner(vertex % 6u);
    let way = mark.along / max(length(mark.along), 1e-6);
    var at = mark.place;
    if (mark.kind == BAR) {
        at += corner * mark.along;
    } else if (mark.kind != 0u) {
        let margin = (2.0 * corner - 1.0) * (HALO + legend.unit + 1.0);
        let box = select(vec2f(11.0, 15.0) * corner - vec2f(0.0, 3.0), vec2f(corner.x, 0.0), mark.kind == LINE);
        at += mark.along * box.x + turned(mark.along) * box.y + way * margin.x + turned(way) * margin.y;
    }
    return Stroke(vec4f((at / legend.size - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0), vertex / 6u, is_ink);
}

fn distance_to_segment(p: vec2f, vector: vec2f) -> f32 {
    return distance(p, vector * saturate(dot(p, vector) / max(dot(vector, vector), 1e-9)));
}

// In pixels, from the edge of the stroke.
fn distance_to_mark(mark: Mark, p: vec2f) -> f32 {
    if (mark.kind == LINE) {
        return distance_to_segment(p, mark.along) - max(0.5, 0.4 * legend.unit);
    }
    let unit = length(mark.along);
    let in_glyph = vec2f(dot(p, mark.along), dot(p, turned(mark.along))) / (unit * unit);
    let glyph = vec2u(font[mark.kind - 32u].xy);
    var least = 1e3;
    for (var i = glyph.x; i < glyph.x + glyph.y; i++) {
        least = min(least, distance_to_segment(in_glyph - font[i].xy, font[i].zw - font[i].xy));
    }
    return least * unit - max(0.55, 0.56 * unit);
}

fn bar_color(mark: Mark, p: vec2f) -> vec3f {
    let ruler = rulers[mark.ruler];
    let value = mix(ruler.range.y, ruler.range.x, p.y / mark.along.y);
    let color = map_color(ruler.color_map, tone_of(ruler.color_map, value, ruler.range));
    // The bar goes through what the grid does, so that their colours match.
    return select(color, linear_to_srgb(tone_mapped(srgb_to_linear(color) * legend.exposure, legend.tone_map)), LINEAR);
}

@fragment
fn paint(stroke: Stroke) -> @location(0) vec4f {
    let mark = marks[stroke.mark];
    let p = stroke.clip.xy - mark.place;
    if (mark.kind == BAR) {
        return vec4f(bar_color(mark, p), 1.0) * f32(stroke.is_ink);
    }
    let outside = distance_to_mark(mark, p);
    if (mark.kind == LINE) {
        return legend.ink * (0.6 * saturate(0.5 - outside) * f32(stroke.is_ink));
    }
    let halo = legend.paper * 0.6 * saturate(HALO - outside);
    return select(halo, legend.ink * saturate(0.5 - outside), stroke.is_ink != 0u);
}
