// Bloom, by a pyramid of ever smaller pictures, and the last step to the display.

struct Post {
    size: vec2f,
    glow_scale: vec2f, // from pixels to the glow's texture coordinates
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
@group(0) @binding(4) var display: texture_storage_2d<rgba8unorm, write>;

// The light above the threshold, eased in over the knee.
fn excess(pixel: vec2u) -> vec3f {
    let color = sane_light(textureLoad(source, min(pixel, vec2u(post.size) - 1u), 0).rgb);
    let peak = max(color.r, max(color.g, color.b));
    let soft = clamp(peak - post.threshold + post.knee, 0.0, 2.0 * post.knee);
    return color * (max(soft * soft / (4.0 * post.knee + 1e-9), peak - post.threshold) / max(peak, 1e-9));
}

fn four_excesses(corner: vec2u) -> vec3f {
    return 0.25 * (excess(corner) + excess(corner + vec2u(1u, 0u)) + excess(corner + vec2u(0u, 1u)) + excess(corner + 1u));
}

@compute @workgroup_size(16, 8)
fn extract(@builtin(global_invocation_id) id: vec3u) {
    let corner = id.xy * post.shrink;
    var mean = four_excesses(corner);
    if (post.shrink == 4u) {
        mean = 0.25 * (mean + four_excesses(corner + vec2u(2u, 0u)) + four_excesses(corner + vec2u(0u, 2u)) + four_excesses(corner + 2u));
    }
    if (all(id.xy < textureDimensions(level))) {
        textureStore(level, id.xy, vec4f(mean, 1.0));
    }
}

fn blurred(picture: texture_2d<f32>, texel: vec2f, reach: f32) -> vec4f {
    let size = vec2f(textureDimensions(picture));
    let at = vec4f(texel - reach, texel + reach) / size.xyxy;
    return 0.25 * (textureSampleLevel(picture, smoothly, at.xy, 0.0) + textureSampleLevel(picture, smoothly, at.zy, 0.0) +
                   textureSampleLevel(picture, smoothly, at.xw, 0.0) + textureSampleLevel(picture, smoothly, at.zw, 0.0));
}

@compute @workgroup_size(16, 8)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    if (all(id.xy < textureDimensions(level))) {
        textureStore(level, id.xy, blurred(source, vec2f(2u * id.xy + 1u), 0.85));
    }
}

// Alpha counts the levels that have been averaged, so each has an equal share and no light is made or lost.
@compute @workgroup_size(16, 8)
fn widen(@builtin(global_invocation_id) id: vec3u) {
    if (all(id.xy < textureDimensions(level))) {
        let wider = blurred(glow, 0.5 * (vec2f(id.xy) + 0.5), 0.6);
        let levels = round(wider.a) + 1.0;
        textureStore(level, id.xy, vec4f(mix(wider.rgb, textureLoad(source, id.xy, 0).rgb, 1.0 / levels), levels));
    }
}

fn finished(pixel: vec2u) -> vec4f {
    let centre = vec2f(pixel) + 0.5;
    let scene = textureLoad(source, pixel, 0);
    var light = sane_light(scene.rgb);
    if (post.bloom > 0.0) {
        light += post.bloom * textureSampleLevel(glow, smoothly, centre * post.glow_scale, 0.0).rgb;
    }
    let outward = 2.0 * centre / post.size - 1.0;
    let shade = saturate(1.0 - post.vignette * smoothstep(0.0, 2.0, dot(outward, outward)));
    let color = linear_to_srgb(tone_mapped(light * post.exposure, post.tone_map) * shade);
    // Under half a step of noise breaks up bands, and leaves black and white as they are.
    let noise = fract(dot(centre, vec2f(0.75487767, 0.56984029))) - 0.5;
    return vec4f(color + noise * (0.98 / 255.0), select(1.0, scene.a, KEEPS_ALPHA));
}

@compute @workgroup_size(32, 8)
fn finish_stored(@builtin(global_invocation_id) id: vec3u) {
    if (all(id.xy < vec2u(post.size))) {
        textureStore(display, id.xy, finished(id.xy));
    }
}

@fragment
fn finish_drawn(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return finished(vec2u(at.xy));
}
