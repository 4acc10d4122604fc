// Bloom, by a pyramid of ever smaller pictures, and the last step to the display. Above its second level the
// pyramid shrinks by four, since there a dispatch costs more than its work.

struct Post {
    size: vec2f,
    glow_scale: vec2f, // from pixels to the glow's texture coordinates
    outward_scale: vec2f, // 2 / size
    exposure: f32,
    bloom: f32,
    threshold: f32,
    knee: f32,
    vignette: f32,
    tone_map: u32,
    shrink: u32, // pixels across one texel of the pyramid's base: 2 or 4
}

@group(0) @binding(0) var<uniform> post: Post;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var source: texture_2d<f32>;
@group(0) @binding(3) var glow: texture_2d<f32>;
@group(0) @binding(4) var level: texture_storage_2d<rgba16float, write>;

// The light above the threshold, eased in over the knee.
fn excess(pixel: vec2u) -> vec3f {
    let color = sane_light(textureLoad(source, min(pixel, vec2u(post.size) - 1u), 0).rgb);
    let peak = max(color.r, max(color.g, color.b));
    let soft = clamp(peak - post.threshold + post.knee, 0.0, 2.0 * post.knee);
    return color * (max(soft * soft / (4.0 * post.knee + 1e-9), peak - post.threshold) / max(peak, 1e-9));
}

fn four_excesses(corner: vec2u) -> vec3f {
    let upper = excess(corner) + excess(corner + vec2u(1u, 0u));
    return 0.25 * (upper + excess(corner + vec2u(0u, 1u)) + excess(corner + 1u));
}

// It runs upwards, so that the finish starts on rows that are still in the cache.
@compute @workgroup_size(16, 8)
fn extract(@builtin(global_invocation_id) id: vec3u) {
    let texel = vec2u(id.x, textureDimensions(level).y - 1u - id.y);
    let corner = texel * post.shrink;
    var mean = four_excesses(corner);
    if (post.shrink == 4u) {
        let upper = mean + four_excesses(corner + vec2u(2u, 0u));
        mean = 0.25 * (upper + four_excesses(corner + vec2u(0u, 2u)) + four_excesses(corner + 2u));
    }
    put(texel, vec4f(mean, 1.0));
}

fn tap(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(image, smoothly, uv, 0.0);
}

// Between the texels at (at.x or at.z, at.y or at.w), where `later` is the weight of z and of w.
fn four_taps(image: texture_2d<f32>, at: vec4f, later: vec2f) -> vec4f {
    let uv = at / vec2f(textureDimensions(image)).xyxy;
    let upper = mix(tap(image, uv.xy), tap(image, uv.zy), later.x);
    let lower = mix(tap(image, uv.xw), tap(image, uv.zw), later.x);
    return mix(upper, lower, later.y);
}

// A tent that reaches four texels each way, from taps at ±near and ±far.
fn tent(centre: vec2f, near: f32, far: f32, far_weight: f32) -> vec4f {
    let at = vec4f(near, near, far, far);
    let later = vec2f(far_weight);
    let flipped = at * vec4f(1.0, -1.0, 1.0, -1.0);
    return 0.25 * (four_taps(source, centre.xyxy + at, later) + four_taps(source, centre.xyxy - at, later) +
                   four_taps(source, centre.xyxy + flipped, later) + four_taps(source, centre.xyxy - flipped, later));
}

// The wider levels, through a cubic B-spline, which shows no trace of their texels.
fn wider_at(place: vec2f) -> vec4f {
    let texel = floor(place - 0.5) + 0.5;
    let t = place - texel;
    let s = 1.0 - t;
    let later = (1.0 + t * (3.0 + t * (3.0 - 2.0 * t))) / 6.0;
    let at = vec4f(texel - s * s * s / (6.0 - 6.0 * later), texel + 1.0 + t * t * t / (6.0 * later));
    return four_taps(glow, at, later);
}

fn put(texel: vec2u, color: vec4f) {
    if (all(texel < textureDimensions(level))) {
        textureStore(level, texel, color);
    }
}

@compute @workgroup_size(16, 8)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    put(id.xy, four_taps(source, vec2f(2u * id.xy + 1u).xyxy + vec4f(-0.75, -0.75, 0.75, 0.75), vec2f(0.5)));
}

@compute @workgroup_size(16, 8)
fn quarter(@builtin(global_invocation_id) id: vec3u) {
    put(id.xy, tent(vec2f(4u * id.xy + 2u), 11.0 / 12.0, 2.75, 0.25));
}

// Alpha counts the scales that have been averaged, so each has an equal share and no light is made or lost.
fn with_wider(own: vec3f, scales: f32, wider: vec4f) -> vec4f {
    let all_scales = round(wider.a) + scales;
    return vec4f(mix(wider.rgb, own, scales / all_scales), all_scales);
}

// The tent stands in for the level that the pyramid skips.
@compute @workgroup_size(16, 8)
fn widen(@builtin(global_invocation_id) id: vec3u) {
    let centre = vec2f(id.xy) + 0.5;
    let own = 0.5 * (textureLoad(source, id.xy, 0) + tent(centre, 0.6, 7.0 / 3.0, 0.375));
    put(id.xy, with_wider(own.rgb, 2.0, wider_at(0.25 * centre)));
}

@compute @workgroup_size(16, 8)
fn widen_base(@builtin(global_invocation_id) id: vec3u) {
    put(id.xy, with_wider(textureLoad(source, id.xy, 0).rgb, 1.0, wider_at(0.5 * (vec2f(id.xy) + 0.5))));
}

fn read_pixel(pixel: vec2u) -> vec4f {
    let light = sane_light(textureLoad(source, pixel, 0).rgb);
    let halo = tap(glow, (vec2f(pixel) + 0.5) * post.glow_scale).rgb;
    return vec4f(light + select(vec3f(), post.bloom * halo, post.bloom > 0.0), 1.0);
}

fn final_color(pixel: vec2u, light: vec4f) -> vec4f {
    let centre = vec2f(pixel) + 0.5;
    let outward = centre * post.outward_scale - 1.0;
    let shade = saturate(1.0 - post.vignette * smoothstep(0.0, 2.0, dot(outward, outward)));
    let color = linear_to_srgb(tone_mapped(light.rgb * post.exposure, post.tone_map) * shade);
    // Under half a step of noise breaks up bands, and leaves black and white as they are.
    let noise = fract(dot(centre, vec2f(0.75487767, 0.56984029))) - 0.5;
    return vec4f(color + noise * (0.9 / 255.0), 1.0);
}
