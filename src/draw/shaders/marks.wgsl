// Lines, letters and colour bars, placed in pixels from the top left.

const LINE = 1u; // from `place`, by `along`
const BAR = 2u;  // from `place`, of size `along`
// From 32 on, a mark is that character: its baseline starts at `place`, and `along` is one unit of the font.
const TIMES = 127u;

struct Mark {
    place: vec2f,
    along: vec2f,
    kind: u32,
    ruler: u32, // of a bar
}

// A scale to put ticks on. Its ends are pixels times w, and w, so that perspective is kept.
struct Ruler {
    start: vec3f,
    least_step: f32,
    end: vec3f,
    room: f32, // for a label's width
    range: vec2f,
    outward: vec2f, // the way that its ticks point
    color_map: u32,
    skips_zero: u32,
}

struct Legend {
    ink: vec4f,
    paper: vec4f,
    size: vec2f,
    unit: f32, // of the font, whose capitals are 10 high
    exposure: f32,
    tone_map: u32,
}

@group(0) @binding(0) var<uniform> legend: Legend;
// For each character from 32: its first segment, their number, and its advance. Then the segments.
@group(0) @binding(1) var<storage, read> font: array<vec4f>;
@group(0) @binding(2) var<storage, read> rulers: array<Ruler>;
