#include "easel.h"

static void transform(const float matrix[16], const double point[3], double out[3]) {
    double result[4];
    for (int row = 0; row < 4; row++) {
        result[row] = matrix[row] * point[0] + matrix[4 + row] * point[1] + matrix[8 + row] * point[2] +
                      matrix[12 + row];
    }
    for (int k = 0; k < 3; k++) {
        out[k] = result[k] / result[3];
    }
}

static double uniform_random(uint64_t *seed, double low, double high) {
    return low + (high - low) * (double)random_below(seed, 1000001) / 1e6;
}

static void the_eye_is_where_the_angles_say(void **state) {
    (void)state;
    CameraUniform uniform = camera_uniform(
        &(CameraSettings){.yaw = 90, .pitch = 30, .distance = 4, .fov = 45, .target = {1, 2, 3}}, 2);
    assert_near(uniform.eye[0], 1 + 2 * sqrt(3), 1e-6);
    assert_near(uniform.eye[1], 4, 1e-6);
    assert_near(uniform.eye[2], 3, 1e-6);
    assert_near(uniform.projection[5], 1 + sqrt(2), 1e-6);
    assert_near(uniform.projection[0], (1 + sqrt(2)) / 2, 1e-6);
}

static void a_point_on_a_ray_projects_to_the_rays_pixel_at_any_scale(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 500; i++) {
        double scale = pow(10, uniform_random(&seed, -9, 12)), aspect = uniform_random(&seed, 0.5, 2);
        CameraSettings camera = {.yaw = uniform_random(&seed, -400, 400),
                                 .pitch = uniform_random(&seed, -90, 90),
                                 .distance = scale,
                                 .fov = uniform_random(&seed, 20, 100),
                                 .target = {scale, -2 * scale, 0},
                                 .orthographic = i % 2};
        double x = uniform_random(&seed, 0, 1), y = uniform_random(&seed, 0, 1);
        double origin[3], direction[3], point[3], clip[3], back[3];
        camera_ray(&camera, aspect, x, y, origin, direction);
        assert_near(dot3(direction, direction), 1, 1e-12);
        for (int k = 0; k < 3; k++) {
            point[k] = origin[k] + scale * direction[k];
        }
        CameraUniform uniform = camera_uniform(&camera, aspect);
        transform(uniform.view_projection, point, clip);
        assert_near(clip[0], 2 * x - 1, 1e-4);
        assert_near(clip[1], 1 - 2 * y, 1e-4);
        assert_true(clip[2] > 0 && clip[2] < 1);
        transform(uniform.inverse_view_projection, clip, back);
        for (int k = 0; k < 3; k++) {
            assert_near(back[k] / scale, point[k] / scale, 1e-3);
        }
    }
}

static void drags_turn_and_slide_the_scene_with_the_pointer(void **state) {
    (void)state;
    CameraSettings camera = {.distance = 10, .fov = 45};
    camera_pan(&camera, 50, 100);
    assert_near(camera.target[0], -1, 1e-12);
    assert_near(camera.target[1], 2, 1e-12);
    camera_orbit(&camera, 100, 1e4);
    assert_near(camera.yaw, -180 / PI, 1e-9);
    assert_near(camera.pitch, 90, 0);
    camera_zoom(&camera, 0.5);
    camera_zoom(&camera, NAN);
    assert_near(camera.distance, 5, 0);
}

static void a_fit_centres_the_scene_and_nearly_fills_the_picture(void **state) {
    Easel *easel = *state;
    easel_add(easel, LAYER_SPHERES, (float[32]){0}, 32);
    const float scales[] = {1e-9F, 1, 1e12F};
    for (size_t i = 0; i < 4 * COUNT_OF(scales); i++) {
        float s = scales[i / 4];
        // The third is hidden and the fourth is broken: neither counts.
        easel_write(easel, 0,
                    EASEL_FLOATS(10 * s, 5 * s, 0, s, 1, 1, 1, 1, 20 * s, 5 * s, 0, s, 1, 1, 1, 1, 900 * s, 0,
                                 0, s, 1, 1, 1, 0, INFINITY, 0, 0, s, 1, 1, 1, 1));
        easel_use_perspective(easel, 0, 30, 0);
        easel->scene.camera.orthographic = i % 2;
        easel->scene.width = i % 4 < 2 ? 160 : 60;
        easel_fit(easel);
        assert_near(easel->scene.camera.target[0] / s, 15, 1e-4);
        assert_near(easel->scene.camera.target[1] / s, 5, 1e-4);
        easel_paint(easel);
        Bounds seen = easel_bounds(easel, 0);
        assert_near(seen.left, 0.07 * easel->scene.width, 1.1);
        assert_near(seen.right, 0.93 * easel->scene.width, 1.1);
        assert_near(seen.top + seen.bottom, 96, 1);
    }
}

static void a_fit_to_nothing_leaves_the_camera_alone(void **state) {
    Easel *easel = *state;
    easel_add(easel, LAYER_POINTS, (float[16]){0}, 16);
    easel_use_perspective(easel, 0, 30, 0);
    easel_fit(easel);
    assert_near(easel->scene.camera.distance, 0, 0);
    easel_paint(easel);
    assert_int_equal(easel_count(easel, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_eye_is_where_the_angles_say),
        cmocka_unit_test(a_point_on_a_ray_projects_to_the_rays_pixel_at_any_scale),
        cmocka_unit_test(drags_turn_and_slide_the_scene_with_the_pointer),
        EASEL_TEST(a_fit_centres_the_scene_and_nearly_fills_the_picture),
        EASEL_TEST(a_fit_to_nothing_leaves_the_camera_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
