#include "gpu/rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void expect_refusal(orr_gpu_desc desc, const char *part) {
    Gpu *gpu = orr_gpu_create(&desc);
    assert_contains(orr_gpu_error(gpu), part);
    assert_int_equal(gpu_status(gpu, gpu_create_buffer(gpu, 4, 0), NULL), GPU_FAILED);
    orr_gpu_wait(gpu);
    orr_gpu_destroy(gpu);
}

static void the_default_is_the_first_listed(void **state) {
    (void)state;
    orr_gpu_info infos[16];
    size_t count = orr_gpu_list(NULL, infos, COUNT_OF(infos));
    assert_true(count >= 1 && count <= COUNT_OF(infos));
    for (size_t i = 1; i < count; i++) {
        assert_true(infos[i].is_cpu || !infos[i - 1].is_cpu);
    }
    assert_string_equal(orr_gpu_describe(test_gpu())->name, infos[0].name);
    const char *spellings[] = {"0", infos[0].name + 1};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        Gpu *gpu = orr_gpu_create(&(orr_gpu_desc){.adapter = spellings[i]});
        assert_string_equal(orr_gpu_describe(gpu)->name, infos[0].name);
        orr_gpu_destroy(gpu);
    }
}

static void unknown_choices_are_explained(void **state) {
    (void)state;
    expect_refusal((orr_gpu_desc){.backend = "gl"}, "choose vulkan");
    expect_refusal((orr_gpu_desc){.adapter = "abacus"}, orr_gpu_describe(test_gpu())->name);
}

static void opening_is_silent_and_leaves_the_environment_alone(void **state) {
    (void)state;
    const char *before = getenv("VK_DRIVER_FILES");
    FILE *log = tmpfile();
    int saved = dup(STDERR_FILENO);
    assert_true(log && saved >= 0);
    dup2(fileno(log), STDERR_FILENO);
    orr_gpu_destroy(orr_gpu_create(NULL));
    dup2(saved, STDERR_FILENO);
    close(saved);
    assert_int_equal(lseek(fileno(log), 0, SEEK_END), 0);
    fclose(log);
    assert_ptr_equal(getenv("VK_DRIVER_FILES"), before);
}

static void a_window_without_handles_is_refused(void **state) {
    (void)state;
    for (orr_window_system system = ORR_WINDOW_X11; system <= ORR_WINDOW_WIN32; system++) {
        assert_null(orr_surface_create(test_gpu(), &(orr_surface_desc){.system = system}));
    }
}

static void having_no_driver_is_explained(void **state) {
    (void)state;
    setenv("VK_DRIVER_FILES", "no-such-driver.json", 1);
    expect_refusal((orr_gpu_desc){.backend = "vulkan"}, "no GPU and no CPU driver");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_the_first_listed),
        cmocka_unit_test(unknown_choices_are_explained),
        cmocka_unit_test(opening_is_silent_and_leaves_the_environment_alone),
        cmocka_unit_test(a_window_without_handles_is_refused),
        cmocka_unit_test(having_no_driver_is_explained), // last: it spoils the environment
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
