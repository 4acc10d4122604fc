// CUDA's rules for a list of visible devices, and the reasons given on machines made of folders.
#include "support/check.h"

#include "gpu/native/drivers.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The places of the cards, as digits, with a dot for a hidden one.
static void expect_places(const char *list, const char *expected) {
    // nvidia-smi's numbers are 2, 0 and 1, and the last is the first again.
    static const NvidiaCard cards[] = {{.bus_address = 0x10000, .uuid = "GPU-8932f937-d72c"},
                                       {.bus_address = 0x100, .uuid = "GPU-89aa0000-1111"},
                                       {.bus_address = 0xc100, .uuid = "GPU-0c1e2222-3333"},
                                       {.bus_address = 0x10000, .uuid = "GPU-8932f937-d72c"}};
    char places[COUNT_OF(cards) + 1] = "";
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        int place = nvidia_visible_place(list, cards, COUNT_OF(cards), i);
        places[i] = (char)(place < 0 ? '.' : '0' + place);
    }
    assert_string_equal(places, expected);
}

static void a_list_is_read_as_cuda_reads_it(void **state) {
    (void)state;
    expect_places("0,1,2", "201.");
    expect_places("2, 1", "0.1.");
    expect_places("0,2,-1,1", "10..");
    expect_places("3,0", "....");
    expect_places("1,", "..0.");
    expect_places("", "....");
    expect_places("NoDevFiles", "....");
    expect_places("GPU-0c1e2222-3333,GPU-8932", "1.0.");
    expect_places("GPU-89", "....");
    expect_places("GPU-", "....");
    expect_places("MIG-8932f937", "....");
}

static void expect_reason(const char *machine, bool only_nvidia, const char *part) {
    char text[512] = "", root[256];
    snprintf(root, sizeof root, "%s/tests/gpu/machines/%s", ORRERY_ROOT, machine);
    unusable_gpu_explain(root, only_nvidia, text, sizeof text);
    if (*part) {
        assert_contains(text, part);
    } else {
        assert_string_equal(text, "");
    }
}

static void a_card_on_the_bus_is_explained(void **state) {
    (void)state;
    if (access("/dev/nvidiactl", F_OK) == 0) {
        skip();
    }
    expect_reason("none", false, "");
    expect_reason("nvidia", true, "NVIDIA GPU cannot be used: /dev/nvidiactl is missing");
    expect_reason("amd", false, "AMD GPU cannot be used: /dev/dri/renderD128 cannot be opened");
    expect_reason("amd", true, "");
    setenv("VK_ICD_FILENAMES", "elsewhere.json", 1);
    expect_reason("nvidia", false, "VK_ICD_FILENAMES names no driver");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_is_read_as_cuda_reads_it),
        cmocka_unit_test(a_card_on_the_bus_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
