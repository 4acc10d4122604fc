#include "base/json_writer.h"
#include "support/check.h"

#include "base/map.h"
#include "base/suggest.h"
#include "orrery/common.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Fixture {
    Heap heap;
    Arena arena;
    Diags diags;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    fixture->arena.heap = &fixture->heap;
    fixture->diags.arena = &fixture->arena;
    return 0;
}

static int tear_down(void **state) {
    heap_release(&((Fixture *)*state)->heap);
    free(*state);
    return 0;
}

static const Source *source_of(Fixture *fixture, const char *text) {
    return source_create(&fixture->arena, "a.ts", text, strlen(text), &fixture->diags);
}

static const char *spelt(Fixture *fixture, double number) {
    Text text = {.arena = &fixture->arena};
    text_add_number(&text, number);
    return text_string(&text);
}

static void numbers_are_spelt_as_in_javascript(void **state) {
    static const struct {
        double number;
        const char *spelling;
    } known[] = {{0.1 + 0.2, "0.30000000000000004"},
                 {-0.0, "0"},
                 {1e21, "1e+21"},
                 {1e20, "100000000000000000000"},
                 {1e-6, "0.000001"},
                 {-1.5e-7, "-1.5e-7"},
                 {12.5, "12.5"},
                 {-INFINITY, "-Infinity"},
                 {NAN, "NaN"}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        assert_string_equal(spelt(*state, known[i].number), known[i].spelling);
    }
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        double number = ldexp((double)random_below(&seed, 1ULL << 53), (int)random_below(&seed, 300) - 200);
        assert_true(strtod(spelt(*state, number), NULL) == number);
    }
}

static void the_json_writer_punctuates_nested_values(void **state) {
    (void)state;
    static const char *const expected[] = {
        "{\"a\": [[], {}, null, [0.1, null]], \"q\\\"\": {\"n\": 18446744073709551615}, \"o\": {\"x\":1, "
        "\"y\": true}}",
        "{\"a\":[[],{},null,[0.1,null]],\"q\\\"\":{\"n\":18446744073709551615},\"o\":{\"x\":1,\"y\":true}}"};
    Heap heap = {0};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        JsonWriter json = {.text.arena = &(Arena){.heap = &heap}, .is_compact = i};
        json_begin_object(&json, NULL);
        json_begin_array(&json, "a");
        json_write_numbers(&json, NULL, NULL, 0);
        json_begin_object(&json, NULL);
        json_end_object(&json);
        json_write_string(&json, NULL, NULL);
        json_write_numbers(&json, NULL, (double[]){0.1, NAN}, 2);
        json_end_array(&json);
        json_begin_object_from(&json, "q\"", "{}");
        json_write_whole(&json, "n", UINT64_MAX);
        json_end_object(&json);
        json_begin_object_from(&json, "o", "{\"x\":1}");
        json_write_bool(&json, "y", true);
        json_end_object(&json);
        json_end_object(&json);
        assert_string_equal(text_string(&json.text), expected[i]);
    }
    heap_release(&heap);
}

static void json_strings_are_valid_whatever_the_bytes(void **state) {
    Heap heap = {0};
    Text text = {.arena = &(Arena){.heap = &heap}};
    (void)state;
    text_add_json_string(&text, "é\"<\n\x8b caf\xe9");
    assert_string_equal(text_string(&text), "\"é\\\"\\u003c\\u000a\\ufffd caf\\ufffd\"");
    heap_release(&heap);
}

static void a_map_agrees_with_an_array(void **state) {
    Fixture *fixture = *state;
    Map map = {.arena = &fixture->arena};
    char values[100];
    void *expected[500] = {0};
    uint64_t seed = 2;
    for (int i = 0; i < 3000; i++) {
        uint64_t key = random_below(&seed, COUNT_OF(expected));
        assert_ptr_equal(map_get(&map, &key, sizeof key), expected[key]);
        expected[key] = &values[random_below(&seed, sizeof values)];
        map_put(&map, &key, sizeof key, expected[key]);
    }
}

static void allocate_without_end(void *arena) {
    for (;;) {
        arena_alloc(arena, 100, 10);
    }
}

static void running_out_of_memory_returns_to_the_guard(void **state) {
    Fixture *fixture = *state;
    fixture->heap.limit = 100000;
    assert_false(heap_guard(&fixture->heap, allocate_without_end, &fixture->arena));
    arena_release(&fixture->arena);
    assert_true(fixture->heap.used == 0);
}

static void files_as_people_save_them_read_alike(void **state) {
    assert_string_equal(source_of(*state, "\xef\xbb\xbfx\r\ny\rz")->text, "x\ny\nz");
    assert_string_equal(source_of(*state, "Hi\n```ts\nx\n```\nBye")->text, "  \n     \nx\n   \n   ");
    Fixture *fixture = *state;
    assert_null(source_of(fixture, "ok\n20\xb0 C"));
    assert_contains(fixture->diags.list.items[0].message, "UTF-8");
    assert_int_equal(fixture->diags.list.items[0].line, 2);
}

static void a_diagnostic_points_at_characters_and_suggests(void **state) {
    Fixture *fixture = *state;
    Span at = source_span_at(source_of(fixture, "first\n\tπ = graivty;\n"), 2, 6);
    at.length = 7;
    diag_error(&fixture->diags, at, "unknown name");
    Suggest suggest = {.wanted = "graivty"};
    suggest_offer(&suggest, "mass");
    suggest_offer(&suggest, "gravity");
    suggest_mend(&suggest, &fixture->diags);
    Text text = {.arena = &fixture->arena};
    diag_format(&fixture->diags.list.items[0], &text);
    assert_string_equal(text_string(&text), "a.ts:2:6: error: unknown name\n\tπ = graivty;\n\t    ^~~~~~~\n"
                                            "mend: did you mean `gravity`?\n");
}

// RFC 4648, section 10, and the two digits that those lack.
static void base64_has_the_digits_of_its_standard(void **state) {
    (void)state;
    const char *const expected[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    char digits[9] = {0};
    for (size_t size = 0; size < COUNT_OF(expected); size++) {
        digits[orr_base64("foobar", size, digits)] = '\0';
        assert_string_equal(digits, expected[size]);
    }
    digits[orr_base64("\xfb\xff", 2, digits)] = '\0';
    assert_string_equal(digits, "+/8=");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(numbers_are_spelt_as_in_javascript, set_up, tear_down),
        cmocka_unit_test(the_json_writer_punctuates_nested_values),
        cmocka_unit_test(json_strings_are_valid_whatever_the_bytes),
        cmocka_unit_test_setup_teardown(a_map_agrees_with_an_array, set_up, tear_down),
        cmocka_unit_test_setup_teardown(running_out_of_memory_returns_to_the_guard, set_up, tear_down),
        cmocka_unit_test_setup_teardown(files_as_people_save_them_read_alike, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_diagnostic_points_at_characters_and_suggests, set_up, tear_down),
        cmocka_unit_test(base64_has_the_digits_of_its_standard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
