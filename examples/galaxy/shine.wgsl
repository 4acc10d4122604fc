struct Spark { @builtin(position) position: vec4f, @location(0) corner: vec2f, @location(1) light: vec3f }

const CORNERS = array(vec2f(-1, -1), vec2f(1, -1), vec2f(-1, 1), vec2f(-1, 1), vec2f(1, -1), vec2f(1, 1));

// A body is drawn as a haze with a few stars in it. It is blue where the disc is squeezed, as young stars make real arms.
fn vs_main(@builtin(vertex_index) vertex: u32) -> Spark {
    let spark = vertex / 6;
    let body = Bodies[spark / SPARKS];
    let dice = vec4f(threefry(vec4u(spark), vec4u(0))) / 4294967296.0;
    let r = length(body.place);
    let even = 0.48 * pow(1.0 + r * r, -2.5); // the surface density at the start
    let reach = max(SOFTENING, inverseSqrt(0.3 * BODIES * (0.3 * body.crowding + even) + 4.0)); // enough to meet its neighbours
    let young = smoothstep(0.65, 1.7, body.crowding / (even + 0.025)) * smoothstep(0.25, 0.8, r);
    let core = exp(-14.0 * r * r);
    var light = mix(mix(vec3f(1.0, 0.58, 0.3), vec3f(0.3, 0.3, 0.6), smoothstep(0.1, 0.9, r)), vec3f(0.7, 1.5, 3.4), young);

    var size = 0.006;
    if (spark % SPARKS < 4u) {
        size = 1.3 * reach;
        light *= (0.17 + 0.9 * core) / (BODIES * size * size);
    } else if (dice.w > 0.992) {
        size = 0.011;
        light = young * vec3f(2.4, 0.5, 0.9);
    } else {
        light *= 0.025 + 0.8 * pow(dice.w, 40.0);
    }

    // The cloud is sheared, because its inner side goes round sooner.
    let stray = tan(2.2 * (dice.xyz - 0.5));
    let ahead = normalize(body.velocity);
    let outward = body.place / max(r, 1e-6);
    let scatter = reach * (0.3 * stray.x * (outward - 2.2 * ahead) + 0.3 * stray.z * ahead) + vec3f(0.0, stray.y * (0.015 + 0.08 * core), 0.0);
    let seen = Camera.view * vec4f(body.place + scatter, 1.0) + vec4f(size * CORNERS[vertex % 6], 0.0, 0.0);
    return Spark(Camera.projection * seen, CORNERS[vertex % 6], light);
}

fn fs_main(spark: Spark) -> @location(0) vec4f {
    let fall = saturate(1.0 - dot(spark.corner, spark.corner));
    return vec4f(spark.light * fall * fall, 1.0);
}
