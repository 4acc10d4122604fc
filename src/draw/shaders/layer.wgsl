// The camera and one layer of shapes. Each layout's file supplies `load(index) -> Shape`.
//
// View space has the eye at the origin, looking along -Z, and the camera's distance as its unit of length.

struct View {
    rotation: mat3x3f,
    focus: vec3f,
    scale: f32,
    lens: vec2f,  // half the picture's width and height at the focus
    shift: vec2f, // of the focus from the picture's centre, in clip space
    size: vec2f,
    depth: vec2f,
    pixel: f32,
    perspective: f32, // 1 or 0
    drawing: u32,     // SOLID or TRANSLUCENT
}

struct Layer {
    count: u32,
    ribbon_pixels: f32, // rods of a smaller radius are drawn flat
}

struct Draw {
    vertices: u32,
    instances: u32,
    first_vertex: u32,
    first_instance: u32,
}

// What this picture's survey found. The draws are by mesh (each shape, thick rods), solid then translucent.
struct Found {
    draws: array<Draw, 4>,
    has_used_alpha: u32,
    ignores_alpha: u32,
    all_solid: u32,
    sides: u32,
    has_thick: u32,
    rods: array<u32>, // see `sort_rods`
}

// Within `radius` of the points a, b and c, in world space.
struct Shape {
    a: vec3f,
    b: vec3f,
    c: vec3f,
    radius: f32,
    color: vec4f, // with the greatest alpha of its corners
    least_alpha: f32,
    sound: bool,
}

const HIDDEN = 0u;
const SOLID = 1u;
const TRANSLUCENT = 2u;
const OPAQUE_ALPHA = 0.998;
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);
const SUN = vec3f(0.40824829, 0.81649658, 0.40824829);
const TAU = 6.28318531;

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var<uniform> layer: Layer;

fn to_view(world: vec3f) -> vec3f {
    return view.rotation * ((world - view.focus) * view.scale) - vec3f(0.0, 0.0, 1.0);
}

fn clip_w(p: vec3f) -> f32 {
    return select(1.0, -p.z, view.perspective > 0.0);
}

fn to_clip(p: vec3f) -> vec4f {
    let w = clip_w(p);
    return vec4f(p.xy / view.lens + view.shift * w, view.depth.y - view.depth.x * p.z, w);
}

fn to_pixel(clip: vec4f) -> vec2f {
    return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size;
}

// The size of a pixel at `p`.
fn pixel_at(p: vec3f) -> f32 {
    return view.pixel * max(clip_w(p), 0.005);
}

fn toward_eye(p: vec3f) -> vec3f {
    return select(vec3f(0.0, 0.0, 1.0), -p * inverseSqrt(max(dot(p, p), 1e-30)), view.perspective > 0.0);
}

// Some unit vector at right angles to the unit vector `n`.
fn perpendicular(n: vec3f) -> vec3f {
    return normalize(select(vec3f(n.z, 0.0, -n.x), vec3f(0.0, -n.z, n.y), abs(n.y) > 0.9));
}

fn opacity_of(shape: Shape) -> u32 {
    if (!shape.sound) {
        return HIDDEN;
    }
    if (shape.least_alpha >= OPAQUE_ALPHA || found.ignores_alpha != 0u) {
        return SOLID;
    }
    return select(HIDDEN, TRANSLUCENT, shape.color.a > 0.0);
}

fn drawn_color(color: vec4f) -> vec4f {
    return vec4f(clamp(color.rgb, vec3f(0.0), vec3f(6e4)), select(saturate(color.a), 1.0, view.drawing == SOLID));
}
