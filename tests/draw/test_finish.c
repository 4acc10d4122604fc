#include "easel.h"

static double encoded(double light) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

static double decoded(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

// One pixel of this light at (x, y).
static void light_pixel(Easel *easel, float x, float y, float light) {
    if (!easel->painter) {
        easel->canvas.post = 1;
        easel_add(easel, LAYER_POINTS, (float[8]){0}, 8);
    }
    float unit = (float)easel->scene.height / 9.6F;
    x = (x + 0.5F - (float)easel->scene.width / 2) / unit;
    y = ((float)easel->scene.height / 2 - y - 0.5F) / unit;
    easel_write(easel, 0, EASEL_FLOATS(x, y, 0, 0, light, light, light, 1));
    easel_paint(easel);
}

static void tone_maps_follow_their_formulas(void **state) {
    Easel *easel = *state;
    easel->scene.post.exposure = 2;
    const double shown[] = {
        [TONE_MAP_NONE] = 0.5,
        [TONE_MAP_ACES] = 0.5 * (2.51 * 0.5 + 0.03) / (0.5 * (2.43 * 0.5 + 0.59) + 0.14),
        [TONE_MAP_NEUTRAL] = 0.46,
        [TONE_MAP_REINHARD] = 1 / 3.0,
    };
    for (size_t i = 0; i < 2 * COUNT_OF(shown); i++) {
        easel->scene.post.tone_map = (ToneMap)(i / 2);
        easel->scene.target_is_storage = i % 2;
        light_pixel(easel, 20, 30, 0.25F);
        assert_near(easel_at(easel, 20, 30, 0), encoded(shown[i / 2]), 0.005);
        assert_int_equal(easel_count(easel, 0), 1);
    }
}

static void bloom_spreads_its_share_of_the_light_above_the_threshold(void **state) {
    Easel *easel = *state;
    easel->scene.post.bloom = 0.5;
    easel->scene.target_is_storage = true;
    const uint32_t sizes[][2] = {{301, 255}, {1440, 1442}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int width = (int)(easel->scene.width = sizes[i][0]),
            height = (int)(easel->scene.height = sizes[i][1]);
        int x = width / 2, y = height / 2;
        double light = i ? 161 : 21, sum = 0, moment = 0;
        light_pixel(easel, (float)x, (float)y, (float)light);
        for (int k = 0; k < width * height; k++) {
            double glow = k == y * width + x ? 0 : decoded(easel_at(easel, k % width, k / width, 0));
            sum += glow;
            moment += glow * (k % width - x);
        }
        assert_near(sum / (0.5 * (light - 1)), 0.95, 0.1);
        assert_near(moment / sum, 0, 2);
        Bounds reach = easel_bounds(easel, 0);
        assert_true(reach.right - reach.left > width / 8);
    }
}

static void light_under_the_threshold_does_not_bloom(void **state) {
    Easel *easel = *state;
    easel->scene.post.bloom = 10;
    easel->scene.post.bloom_knee = 0.25;
    light_pixel(easel, 64, 48, 0.74F);
    assert_int_equal(easel_count(easel, 0), 1);
    light_pixel(easel, 64, 48, 1);
    assert_true(easel_count(easel, 0) > 9);
}

static void dither_keeps_a_level_between_two_steps_and_a_vignette_darkens_the_corners(void **state) {
    Easel *easel = *state;
    easel->canvas.post = 1;
    easel->canvas.background[0] = 100.25F / 255;
    easel_paint(easel);
    assert_near(easel_sum(easel, 0) * 255 / (128 * 96), 100.25, 0.12);
    easel->scene.post.vignette = 0.5;
    easel_paint(easel);
    assert_near(easel_at(easel, 64, 48, 0), 100.25 / 255, 0.005);
    assert_near(decoded(easel_at(easel, 0, 0, 0)), 0.5 * decoded(100.25 / 255), 0.003);
}

static void draw_own(void *context, GpuCommands *commands) {
    gpu_cmd_set_pipeline(commands, *(GpuHandle *)context);
    gpu_cmd_draw(commands, 3, 1, 0, 0);
}

static void an_own_pass_shares_the_depth_buffer_and_may_write_anything(void **state) {
    Easel *easel = *state;
    easel->canvas.post = 1;
    easel->scene.post.bloom = 1;
    easel_add(easel, LAYER_SPHERES, EASEL_FLOATS(-2, 0, 2, 1, 0.5F, 0, 0, 1, 2, 0, -2, 1, 0.5F, 0, 0, 1));
    // The plane z = 0, green but for a column of NaN.
    CameraUniform camera = camera_uniform(&easel->scene.camera, 4 / 3.0);
    const char *code =
        arena_format(&easel->arena,
                     "@vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {\n"
                     "  return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, %f, 1.0); }\n"
                     "@fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec4f {\n"
                     "  return vec4f(0.0, select(0.25, bitcast<f32>(0x7fc00000u + u32(at.x)), u32(at.x) == "
                     "64u), 0.0, 0.0); }\n",
                     camera.view_projection[14]);
    GpuPipelineDesc desc = {.shader = gpu_own(&easel->owner, gpu_create_shader(easel->gpu, code)),
                            .vertex_entry = "v",
                            .fragment_entry = "f",
                            .target = painter_target_format(&easel->canvas)};
    GpuHandle pipeline = gpu_own(&easel->owner, gpu_create_pipeline(easel->gpu, &desc));
    easel->scene.draw_own = draw_own;
    easel->scene.context = &pipeline;
    easel_paint(easel);
    assert_true(easel_at(easel, 44, 48, 0) > 0.3);
    assert_color(easel, 84, 48, 0, encoded(0.25), 0, 0.005);
    assert_color(easel, 66, 48, 0, encoded(0.25), 0, 0.005);
    assert_near(easel_at(easel, 84, 48, 3), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EASEL_TEST(tone_maps_follow_their_formulas),
        EASEL_TEST(bloom_spreads_its_share_of_the_light_above_the_threshold),
        EASEL_TEST(light_under_the_threshold_does_not_bloom),
        EASEL_TEST(dither_keeps_a_level_between_two_steps_and_a_vignette_darkens_the_corners),
        EASEL_TEST(an_own_pass_shares_the_depth_buffer_and_may_write_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
