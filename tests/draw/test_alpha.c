#include "easel.h"

#include <string.h>

// Facing +Z, lit by this much, and covering the picture.
static const double LIT = 0.2 + 0.8 * 0.40824829;
#define SHEET(z, r, g, b, a) -40, -20, z, 40, -20, z, 0, 40, z, r, g, b, a

static void two_sheets_blend_exactly_in_either_order(void **state) {
    Easel *easel = *state;
    const float orders[][52] = {
        {SHEET(2, 1, 0, 0, 0.6F), SHEET(1, 0, 1, 0, 0.5F), SHEET(0, 0, 0, 1, 1), SHEET(-1, 1, 1, 1, 0.5F)},
        {SHEET(-1, 1, 1, 1, 0.5F), SHEET(1, 0, 1, 0, 0.5F), SHEET(2, 1, 0, 0, 0.6F), SHEET(0, 0, 0, 1, 1)},
    };
    for (int i = 0; i < 4; i++) {
        easel_clear(easel);
        easel->canvas.antialias = i < 2;
        easel_add(easel, LAYER_TRIANGLE_COLOR, orders[i % 2], 52);
        easel_paint(easel);
        assert_color(easel, 30, 30, 0.6 * LIT, 0.2 * LIT, 0.2 * LIT, 0.008);
        assert_near(easel_at(easel, 30, 30, 3), 1, 0);
    }
}

static void many_sheets_pass_the_product_of_their_clearness(void **state) {
    Easel *easel = *state;
    easel->canvas.background[2] = 1;
    float sheets[10 * 13];
    for (size_t i = 0; i < 10; i++) {
        memcpy(sheets + 13 * i, (float[]){SHEET((float)i / 4, 1, 0, 0, 0.1F)}, 13 * sizeof(float));
    }
    easel_add(easel, LAYER_TRIANGLE_COLOR, sheets, COUNT_OF(sheets));
    easel_paint(easel);
    assert_color(easel, 30, 30, (1 - pow(0.9, 10)) * LIT, 0, pow(0.9, 10), 0.01);
}

static void each_closed_shape_stops_its_alpha_of_the_light(void **state) {
    Easel *easel = *state;
    easel->canvas.background[2] = 1;
    easel_add(easel, LAYER_SPHERES, EASEL_FLOATS(-4, 2, 0, 1, 1, 0, 0, 0.25F));
    easel_add(easel, LAYER_CYLINDERS, EASEL_FLOATS(-1, 2, 0, 2, 0, 1, 1, 0, 1, 0, 0, 0.25F));
    easel_add(easel, LAYER_ARROWS, EASEL_FLOATS(3, 2, 0, 2, 0, 0, 50, 0, 1, 0, 0, 0.25F));
    easel_add(easel, LAYER_POINTS, EASEL_FLOATS(-3.95F, -2.05F, 0, 0, 1, 0, 0, 0.25F));
    easel_add(easel, LAYER_LINES, EASEL_FLOATS(-1, -2.05F, 0, 2, 0, 0, 0, 0, 1, 0, 0, 0.25F));
    easel_add(easel, LAYER_SPHERES, EASEL_FLOATS(4, -2, 0, 1, 1, 0, 0, 0.25F))->layer.has_division = true;
    easel_paint(easel);
    for (int i = 0; i < 6; i++) {
        assert_near(easel_at(easel, 24 + 40 * (i % 3), 28 + 40 * (i / 3), 2), 0.75, 0.005);
    }
    assert_near(easel_at(easel, 24, 68, 0), 0.25, 0.005);
}

static void alpha_0_hides_unless_the_layer_never_sets_alpha(void **state) {
    Easel *easel = *state;
    easel_add(easel, LAYER_SPHERES, EASEL_FLOATS(-2, 0, 0, 1, 1, 0, 0, 0, 2, 0, 0, 1, 0, 1, 0, 0));
    easel_add(easel, LAYER_POINTS, EASEL_FLOATS(0, 3, 0, 0, 0, 0, 1, 0));
    easel_paint(easel);
    assert_true(easel_count(easel, 0) > 300 && easel_count(easel, 1) > 300);
    assert_int_equal(easel_count(easel, 2), 0);

    easel_write(easel, 0, EASEL_FLOATS(-2, 0, 0, 1, 1, 0, 0, 0.5F));
    easel_paint(easel);
    assert_true(easel_count(easel, 0) > 300);
    assert_int_equal(easel_count(easel, 1), 0);

    // Having faded out, it stays out.
    easel_write(easel, 0, EASEL_FLOATS(-2, 0, 0, 1, 1, 0, 0, 0));
    easel_paint(easel);
    assert_int_equal(easel_count(easel, 0) + easel_count(easel, 1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EASEL_TEST(two_sheets_blend_exactly_in_either_order),
        EASEL_TEST(many_sheets_pass_the_product_of_their_clearness),
        EASEL_TEST(each_closed_shape_stops_its_alpha_of_the_light),
        EASEL_TEST(alpha_0_hides_unless_the_layer_never_sets_alpha),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
