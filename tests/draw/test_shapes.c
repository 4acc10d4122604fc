// A colour of 10 or more saturates under any lighting, so that its channel measures coverage.
#include "easel.h"
#include "gpu/native/native.h"

#include <string.h>

static double sun(double x, double y, double z) {
    return fmax(0, (x + 2 * y + z) / sqrt(6));
}

static void a_sphere_has_its_true_outline_in_perspective(void **state) {
    Easel *easel = *state;
    easel_add(easel, LAYER_SPHERES, EASEL_FLOATS(0, 0, 0, 1, 10, 0, 0, 1));
    easel_use_perspective(easel, 70, 20, 3);
    easel_paint(easel);
    double radius = 48 * tan(asin(1 / 3.0)) / tan(PI / 8);
    assert_near(easel_sum(easel, 0), PI * radius * radius, 12);
    // Edge pixels are partly covered.
    assert_true(easel_count(easel, 0) > easel_sum(easel, 0) + 0.25 * 2 * PI * radius);
}

static void a_sphere_is_lit_by_its_normal(void **state) {
    Easel *easel = *state;
    easel_add(easel, LAYER_SPHERES, EASEL_FLOATS(0.05F, -0.05F, 0, 4, 0.8F, 0.4F, 0, 1));
    easel_paint(easel);
    const int places[][2] = {{0, 0}, {10, 20}, {-30, -20}, {30, 0}, {0, 35}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        double x = places[i][0] / 40.0, y = places[i][1] / 40.0, z = sqrt(1 - x * x - y * y);
        double halfway = (x + 2 * y + (1 + sqrt(6)) * z) / sqrt(12 + 2 * sqrt(6));
        double light = 0.2 + 0.7 * sun(x, y, z) + 0.3 * pow(fmax(0, halfway), 32);
        assert_color(easel, 64 + places[i][0], 48 - places[i][1], 0.8 * light, 0.4 * light, 0, 0.01);
    }
}

static void a_sphere_pierces_a_plane_in_the_right_circle_at_any_scale(void **state) {
    Easel *easel = *state;
    easel_add(easel, LAYER_SPHERES, (float[8]){0}, 8);
    easel_add(easel, LAYER_TRIANGLE_COLOR, (float[13]){0}, 13);
    const float scales[] = {1e-9F, 1, 1e12F};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        float s = scales[i];
        easel_write(easel, 0, EASEL_FLOATS(0, 0, -4 * s, 5 * s, 10, 0, 0, 1));
        easel_write(easel, 1,
                    EASEL_FLOATS(-40 * s, -20 * s, 0, 40 * s, -20 * s, 0, 0, 40 * s, 0, 0, 10, 0, 1));
        easel_use_perspective(easel, 0, 0, 10 * s);
        easel_paint(easel);
        double radius = 48 * 0.3 / tan(PI / 8);
        assert_near(sqrt(easel_sum(easel, 0) / PI), radius, 0.2);
    }
}

static void a_sphere_is_seen_from_inside_and_from_afar(void **state) {
    Easel *easel = *state;
    easel_add(easel, LAYER_SPHERES, EASEL_FLOATS(0, 0, 0, 50, 10, 0, 0, 1, 1, 1, 0, 1e-6F, 0, 10, 0, 1));
    easel_use_perspective(easel, 0, 0, 10);
    easel_paint(easel);
    assert_near(easel_sum(easel, 0), 128 * 96 - 1, 1);
    assert_near(easel_sum(easel, 1), 1.1, 0.5);
}

static void a_low_division_keeps_its_facets(void **state) {
    Easel *easel = *state;
    // Seen along Z, an icosahedron's outline is the hexagon (±phi, 0), (±1, ±phi), over its radius. Cut in
    // four, it is nearer the circle.
    double phi = (1 + sqrt(5)) / 2, hexagon = 2 * phi * (phi + 1) / (phi + 2);
    double areas[] = {hexagon, (hexagon + 3 * PI) / 4, PI}, within[] = {0.02, 0.08, 0.02};
    for (uint32_t division = 0; division < 3; division++) {
        easel_clear(easel);
        SchemaLayer *layer = &easel_add(easel, LAYER_SPHERES, EASEL_FLOATS(0, 0, 0, 4, 10, 0, 0, 1))->layer;
        layer->has_division = true;
        layer->division = division;
        easel_paint(easel);
        assert_near(easel_sum(easel, 0) / 1600, areas[division], within[division]);
    }
    easel_clear(easel);
    SchemaLayer *layer =
        &easel_add(easel, LAYER_CYLINDERS, EASEL_FLOATS(0, 0, 0, 0, 0, 1, 4, 0, 10, 0, 0, 1))->layer;
    layer->has_division = true;
    layer->division = 6;
    easel_paint(easel);
    assert_near(easel_sum(easel, 0) / 1600, 1.5 * sqrt(3), 0.02);
}

static void rods_of_any_direction_and_width_cover_their_area(void **state) {
    Easel *easel = *state;
    // So many that the thinner ones are drawn flat.
    enum { FLOATS = 12 * 5000 };
    easel_add(easel, LAYER_CYLINDERS, ARENA_ARRAY(&easel->arena, float, FLOATS), FLOATS);
    uint64_t seed = 7;
    for (int i = 0; i < 48; i++) {
        float v[3] = {0}, radius = i % 2 ? 1 : 0.25F;
        v[i / 2 % 3] = i / 6 % 2 ? -3 : 3;
        for (int k = 0; k < 3 && i >= 12; k++) {
            v[k] = (float)random_below(&seed, 600) / 100 - 3;
        }
        easel_write(easel, 0, EASEL_FLOATS(0, 0, 0, v[0], v[1], v[2], radius, 0, 10, 0, 0, 1));
        easel_paint(easel);
        double across = hypotf(v[0], v[1]), cosine = fabsf(v[2]) / hypot(across, v[2]);
        double area = 100 * (2 * radius * across + PI * radius * radius * cosine);
        assert_near(easel_sum(easel, 0), area, 0.03 * area + 3);
    }
}

static void each_rod_of_a_mixed_buffer_is_drawn_once(void **state) {
    Easel *easel = *state;
    enum { RODS = 70000, STEP = RODS / 24 };
    float *rods = ARENA_ARRAY(&easel->arena, float, 12 * (size_t)RODS);
    for (size_t i = 0; i < 24; i++) {
        const float rod[] = {(float)(i % 6) * 2 - 5.5F,
                             floorf((float)i / 6) * 2 - 3,
                             0,
                             1,
                             0,
                             0,
                             i % 5 ? 0.2F : 0.6F,
                             0,
                             0,
                             0,
                             0,
                             0.5F};
        memcpy(rods + 12 * (i * STEP + i % 2), rod, sizeof rod);
    }
    easel_add(easel, LAYER_CYLINDERS, rods, 12 * (size_t)RODS);
    easel->canvas.background[0] = 1;
    easel_paint(easel);
    for (int i = 0; i < 24; i++) {
        assert_near(easel_at(easel, 14 + 20 * (i % 6), 78 - 20 * (i / 6), 0), 0.5, 0.005);
    }
    assert_near(128 * 96 - easel_sum(easel, 0), 0.5 * 10 * (19 * 4 + 5 * 12), 10);
}

static void a_tube_is_open_and_a_cylinder_capped(void **state) {
    Easel *easel = *state;
    easel_add(easel, LAYER_TUBES,
              EASEL_FLOATS(-4, 2, 0, 0, 0, 2, 1, 0, 1, 1, 1, 1, -5, -2.05F, 0, 4, 0, 0, 2, 0, 1, 1, 1, 1));
    easel_add(easel, LAYER_CYLINDERS,
              EASEL_FLOATS(4, 2, 0, 0, 0, 2, 1, 0, 1, 1, 1, 1, 1, -2.05F, 0, 4, 0, 0, 2, 0, 1, 1, 1, 1));
    easel_paint(easel);
    assert_near(easel_at(easel, 24, 28, 0), 0, 0);
    assert_near(easel_at(easel, 104, 28, 0), 0.3 + 0.7 * sun(0, 0, 1), 0.01);
    for (int up = -15; up <= 15; up += 5) {
        double y = up / 20.0, light = 0.3 + 0.7 * sun(0, y, sqrt(1 - y * y));
        assert_near(easel_at(easel, 34, 68 - up, 0), light, 0.015);
        assert_near(easel_at(easel, 94, 68 - up, 0), light, 0.015);
    }
}

// Only as much of the inside is drawn as can be seen, and that must be enough from any side.
static void a_tube_hides_what_a_nearly_solid_one_does(void **state) {
    Easel *easel = *state;
    float tube[] = {0, -2, 0, 0.3F, 4, 0, 1, 0, 1, 1, 1, 1};
    easel_add(easel, LAYER_TUBES, tube, COUNT_OF(tube));
    for (int pitch = -80; pitch <= 80; pitch += 16) {
        easel_use_perspective(easel, 2 * pitch, pitch, pitch % 32 ? 4 : 9);
        size_t covered[2];
        for (int i = 0; i < 2; i++) {
            tube[11] = i ? 0.99F : 1;
            easel_write(easel, 0, tube, COUNT_OF(tube));
            easel_paint(easel);
            covered[i] = easel_count(easel, 0);
        }
        assert_true(covered[1] > 200);
        assert_near((double)covered[0], (double)covered[1], 1);
    }
}

static void clearing_by_copying_gives_the_same_picture(void **state) {
    Easel *easel = *state;
    const uint8_t *pictures[2];
    easel->canvas.background[2] = 0.4F;
    for (int i = 0; i < 2; i++) {
        easel->gpu->clearing = i ? CLEARING_QUICK : CLEARING_SLOW;
        easel_clear(easel);
        // The first picture's sphere is nearer, so its depth or its colour would show if either stayed.
        easel_add(easel, LAYER_SPHERES, EASEL_FLOATS(-1, 0, 3, 2, 1, 0, 0, 1));
        easel_paint(easel);
        easel_write(easel, 0, EASEL_FLOATS(1, 0, 0, 2, 0, 1, 0, 1));
        easel_paint(easel);
        assert_int_equal(easel_count(easel, 0), 0);
        assert_near((double)easel_count(easel, 1), PI * 400, 80);
        pictures[i] = easel->pixels;
    }
    assert_memory_equal(pictures[0], pictures[1], (size_t)4 * 128 * 96);
}

static double column_sum(const Easel *easel, int x) {
    double sum = 0;
    for (int y = 0; y < (int)easel->scene.height; y++) {
        sum += easel_at(easel, x, y, 0);
    }
    return sum;
}

static void an_arrow_keeps_its_proportions_down_to_a_pixel(void **state) {
    Easel *easel = *state;
    easel_add(easel, LAYER_ARROWS, EASEL_FLOATS(-0.25F, 0, 0, 0.5F, 0, 0, 2, 0, 10, 0, 0, 1));
    easel->scene.camera.distance = 0.5; // 200 pixels to a unit
    easel_paint(easel);
    assert_near(column_sum(easel, 40), 8, 0.3);
    assert_near(column_sum(easel, 83), 8, 0.3);
    assert_near(column_sum(easel, 84), 24, 1);
    assert_near(column_sum(easel, 99), 12, 1);
    assert_near(easel_bounds(easel, 0).right, 114, 1);

    easel->scene.camera.distance = 1e12;
    easel_write(easel, 0, EASEL_FLOATS(-4e11F, 0, 0, 8e11F, 0, 0, 1, 0, 10, 0, 0, 1));
    easel_paint(easel);
    assert_near(column_sum(easel, 60), 1.25, 0.26);
    assert_true(column_sum(easel, 98) > 3);
}

static void a_point_fills_one_pixel_and_a_line_is_one_wide(void **state) {
    Easel *easel = *state;
    easel_add(easel, LAYER_POINTS, EASEL_FLOATS(1.02F, 2.08F, 0, NAN, 0, 0.6F, 0.2F, 1));
    easel_add(easel, LAYER_LINES, EASEL_FLOATS(-5, -1.03F, 0, 6, 0, 0, 0, 0, 0.8F, 0, 0, 1));
    easel_paint(easel);
    assert_color(easel, 74, 27, 0, 0.6, 0.2, 0.003);
    assert_int_equal(easel_count(easel, 1), 1);
    assert_near(easel_sum(easel, 0), 60 * 0.8, 1.5);
}

static void a_swarm_shows_the_nearest_point_of_each_pixel(void **state) {
    Easel *easel = *state;
    enum { POINTS = 40000, PIXELS = 128 * 96 };
    float *points = ARENA_ARRAY(&easel->arena, float, 8 * (size_t)POINTS);
    int *nearest = ARENA_ARRAY(&easel->arena, int, PIXELS);
    uint64_t seed = 3;
    for (size_t i = 0; i < POINTS; i++) {
        int x = (int)random_below(&seed, 128), y = (int)random_below(&seed, 96),
            z = 1 + (int)random_below(&seed, 255);
        const float point[] = {
            ((float)x - 63.5F) / 10, (47.5F - (float)y) / 10, (float)z / 100, 0, (float)z / 255, 0, 0, 1};
        memcpy(points + 8 * i, point, sizeof point);
        nearest[y * 128 + x] = z > nearest[y * 128 + x] ? z : nearest[y * 128 + x];
    }
    easel_add(easel, LAYER_POINTS, points, 8 * (size_t)POINTS);
    easel_add(easel, LAYER_TRIANGLE_COLOR,
              EASEL_FLOATS(-40, -20, 1.005F, 40, -20, 1.005F, 0, 40, 1.005F, 0, 0, 0, 1));
    easel_paint(easel);
    for (size_t i = 0; i < PIXELS; i++) {
        assert_int_equal(easel->pixels[4 * i], nearest[i] > 100 ? nearest[i] : 0);
    }
}

static void triangles_are_lit_in_world_space(void **state) {
    Easel *easel = *state;
    // Seen from above, lying in the ground, and wound either way.
    easel->scene.camera.pitch = 90;
    easel_add(easel, LAYER_TRIANGLE_COLOR, EASEL_FLOATS(-6, 0, 2, -2, 0, 2, -4, 0, -2, 0.5F, 0, 0, 1));
    easel_add(easel, LAYER_VERTEX_COLOR,
              EASEL_FLOATS(2, 0, 2, 0.6F, 0, 0, 1, -2, 0, 2, 0, 0.6F, 0, 1, 0, 0, -2, 0, 0, 0.6F, 1));
    easel_add(easel, LAYER_VERTEX_COLOR_NORMAL,
              EASEL_FLOATS(2, 0, 2, 0.5F, 0, 0, 1, -3, 0, 0, 6, 0, 2, 0.5F, 0, 0, 1, -3, 0, 0, 4, 0, -2, 0.5F,
                           0, 0, 1, -3, 0, 0));
    easel_paint(easel);
    double light = 0.3 + 0.7 * (sun(0, 1, 0) + 0.5 / sqrt(3));
    assert_near(easel_at(easel, 24, 54, 0), 0.5 * (0.2 + 0.8 * sun(0, 1, 0)), 0.005);
    assert_color(easel, 64, 54, 0.2 * light, 0.2 * light, 0.2 * light, 0.015);
    assert_near(easel_at(easel, 104, 54, 0), 0.5 * (0.3 + 0.35 / sqrt(3)), 0.005);
}

static void broken_entries_draw_nothing_and_harm_nothing(void **state) {
    Easel *easel = *state;
    static const float good[][30] = {
        [LAYER_SPHERES] = {0, 0, 0, 1, 1, 0, 0, 1},
        [LAYER_TUBES] = {0, 0, 0, 2, 1, 0, 1, 0, 1, 0, 0, 1},
        [LAYER_CYLINDERS] = {0, 0, 0, 2, 1, 0, 0.01F, 0, 1, 0, 0, 1},
        [LAYER_ARROWS] = {0, 0, 0, 2, 1, 0, 20, 0, 1, 0, 0, 1},
        [LAYER_POINTS] = {0, 0, 0, 0, 1, 0, 0, 1},
        [LAYER_LINES] = {0, 0, 0, 2, 1, 0, 0, 0, 1, 0, 0, 1},
        [LAYER_TRIANGLE_COLOR] = {0, 0, 0, 2, 0, 0, 0, 2, 0, 1, 0, 0, 1},
        [LAYER_VERTEX_COLOR] = {0, 0, 0, 1, 0, 0, 1, 2, 0, 0, 1, 0, 0, 1, 0, 2, 0, 1, 0, 0, 1},
    };
    static const size_t strides[] = {0, 8, 12, 12, 12, 8, 12, 13, 21};
    const float faults[] = {NAN, INFINITY, -INFINITY};
    for (LayerKind kind = LAYER_SPHERES; kind <= LAYER_VERTEX_COLOR; kind++) {
        // The good entry, an empty one, and then each fault in a place and in a colour.
        size_t stride = strides[kind];
        float entries[8 * 21] = {0};
        for (size_t i = 0; i < 6; i++) {
            float *entry = memcpy(entries + (2 + i) * stride, good[kind], 4 * stride);
            entry[0] = -3;
            entry[i < 3 ? 1 : stride - 3] = faults[i % 3];
        }
        memcpy(entries, good[kind], 4 * stride);
        easel_clear(easel);
        easel_add(easel, kind, entries, 8 * stride);
        easel_paint(easel);
        const uint8_t *with_faults = easel->pixels;
        easel->layers[0].settings.draw_count = kind == LAYER_VERTEX_COLOR ? 3 : 1;
        easel_paint(easel);
        assert_true(easel_count(easel, 0) > 0);
        assert_memory_equal(with_faults, easel->pixels, (size_t)4 * 128 * 96);
        easel->layers[0].settings.visible = false;
        easel_paint(easel);
        assert_int_equal(easel_count(easel, 0), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EASEL_TEST(a_sphere_has_its_true_outline_in_perspective),
        EASEL_TEST(a_sphere_is_lit_by_its_normal),
        EASEL_TEST(a_sphere_pierces_a_plane_in_the_right_circle_at_any_scale),
        EASEL_TEST(a_sphere_is_seen_from_inside_and_from_afar),
        EASEL_TEST(a_low_division_keeps_its_facets),
        EASEL_TEST(rods_of_any_direction_and_width_cover_their_area),
        EASEL_TEST(each_rod_of_a_mixed_buffer_is_drawn_once),
        EASEL_TEST(clearing_by_copying_gives_the_same_picture),
        EASEL_TEST(a_tube_is_open_and_a_cylinder_capped),
        EASEL_TEST(a_tube_hides_what_a_nearly_solid_one_does),
        EASEL_TEST(an_arrow_keeps_its_proportions_down_to_a_pixel),
        EASEL_TEST(a_point_fills_one_pixel_and_a_line_is_one_wide),
        EASEL_TEST(a_swarm_shows_the_nearest_point_of_each_pixel),
        EASEL_TEST(triangles_are_lit_in_world_space),
        EASEL_TEST(broken_entries_draw_nothing_and_harm_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
