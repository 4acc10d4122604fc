// Lays the translucent surfaces over the solid ones. The nearest is blended exactly; those behind it stop
// the right amount of light, and show their average colour. So two surfaces are exact, in any order.

@group(0) @binding(0) var sums: Samples;
@group(0) @binding(1) var passed: Samples;
@group(0) @binding(2) var nearest: Samples;

@fragment
fn blend(@builtin(position) at: vec4f, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let sum = min(textureLoad(sums, pixel, i32(sample)), vec4f(65504.0));
    let cover = 1.0 - textureLoad(passed, pixel, i32(sample)).r;
    let front = textureLoad(nearest, pixel, i32(sample));
    let front_cover = min(front.a, cover);
    let rest = max(sum - vec4f(front.rgb * front.a, front.a), vec4f());
    let behind = select(front.rgb, rest.rgb / rest.a, rest.a > 0.004);
    return vec4f(front.rgb * front_cover + behind * (cover - front_cover), cover);
}
