#include "gpu/rig.h"

#include <string.h>

static void every_format_can_be_made(void **state) {
    Rig *rig = *state;
    for (GpuFormat format = 1; format < GPU_FORMAT_COUNT; format++) {
        uint32_t usage = gpu_format_info(format)->for_schemas ? GPU_TEXTURE_STORAGE : GPU_TEXTURE_TARGET;
        GpuTextureDesc desc = {
            .width = 3, .height = 2, .format = format, .usage = GPU_TEXTURE_SAMPLED | usage};
        GpuLayoutEntry entry = {.kind = GPU_BIND_TEXTURE, .stages = GPU_STAGE_COMPUTE, .format = format};
        GpuHandle texture = rig_keep(rig, gpu_create_texture(rig->gpu, &desc));
        GpuHandle layout = rig_keep(rig, gpu_create_layout(rig->gpu, &entry, 1));
        rig_keep(rig, gpu_create_group(rig->gpu, layout, &(GpuGroupEntry){.resource = texture}, 1));
    }
}

static void rows_run_on_through_slices(void **state) {
    enum { WIDTH = 5, HEIGHT = 3, DEPTH = 6, ROWS = HEIGHT * DEPTH };
    Rig *rig = *state;
    GpuTextureDesc desc = {WIDTH, HEIGHT, DEPTH, GPU_FORMAT_R32UINT, .usage = GPU_TEXTURE_COPY};
    GpuHandle texture = rig_keep(rig, gpu_create_texture(rig->gpu, &desc));
    GpuHandle copy = rig_keep(rig, gpu_create_texture(rig->gpu, &desc));
    uint32_t expected[ROWS][WIDTH] = {0}, actual[ROWS][WIDTH];
    uint64_t seed = 2;
    for (uint32_t round = 1; round <= 20; round++) {
        uint32_t first = (uint32_t)random_below(&seed, ROWS);
        uint32_t rows = (uint32_t)random_below(&seed, ROWS - first + 1);
        for (uint32_t i = 0; i < rows * WIDTH; i++) {
            expected[first + i / WIDTH][i % WIDTH] = round * 1000 + i;
        }
        gpu_write_texture(rig->gpu, texture, first, rows, expected[first]);
        gpu_cmd_copy_texture(&rig->commands, texture, copy);
        gpu_cmd_submit(&rig->commands);
        test_read_texture(rig->gpu, copy, actual, sizeof actual[0], ROWS);
        assert_memory_equal(actual, expected, sizeof actual);
    }
}

static void a_large_texture_is_cleared_whole(void **state) {
    enum { SIDE = 1100, BYTES = SIDE * SIDE * 4 };
    Rig *rig = *state;
    GpuTextureDesc desc = {SIDE, SIDE, .format = GPU_FORMAT_R32FLOAT, .usage = GPU_TEXTURE_COPY};
    GpuHandle texture = rig_keep(rig, gpu_create_texture(rig->gpu, &desc));
    char *bytes = memset(arena_alloc(&rig->arena, BYTES, 1), 1, BYTES);
    gpu_write_texture(rig->gpu, texture, 0, SIDE, bytes);
    gpu_cmd_clear_texture(&rig->commands, texture);
    gpu_cmd_submit(&rig->commands);
    test_read_texture(rig->gpu, texture, bytes, BYTES / SIDE, SIDE);
    assert_null(memchr(bytes, 1, BYTES));
}

static GpuHandle target(Rig *rig, GpuFormat format, uint32_t samples) {
    uint32_t usage = GPU_TEXTURE_TARGET | (samples ? 0 : GPU_TEXTURE_COPY);
    return rig_keep(rig, gpu_create_texture(rig->gpu, &(GpuTextureDesc){2, 2, 0, format, samples, usage}));
}

// Each instance covers the picture in a quarter of red, at a depth of 0.4 + 0.2 * its number.
static void draws_blend_and_test_depth(void **state) {
    Rig *rig = *state;
    const char *code = "@vertex fn place(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32)\n"
                       "    -> @builtin(position) vec4f {\n"
                       "    return vec4f(f32(v & 1) * 4 - 1, f32(v >> 1) * 4 - 1, 0.4 + 0.2 * f32(i), 1); }\n"
                       "@fragment fn paint() -> @location(0) vec4f { return vec4f(0.25, 0, 0, 0); }";
    GpuPipelineDesc desc = {.shader = rig_keep(rig, gpu_create_shader(rig->gpu, code)),
                            .vertex_entry = "place",
                            .fragment_entry = "paint",
                            .target = {{GPU_FORMAT_RGBA8UNORM}, GPU_FORMAT_DEPTH32FLOAT, 4},
                            .blends = {GPU_BLEND_ADD},
                            .cull = GPU_CULL_BACK};
    GpuHandle indices = rig_buffer(rig, 12, GPU_BUFFER_INDEX),
              counts = rig_buffer(rig, 16, GPU_BUFFER_INDIRECT);
    gpu_write_buffer(rig->gpu, indices, 0, (uint32_t[]){0, 1, 2}, 12);
    gpu_write_buffer(rig->gpu, counts, 0, (uint32_t[]){3, 1, 0, 0}, 16);
    GpuRenderPass pass = {
        .colors = {{target(rig, GPU_FORMAT_RGBA8UNORM, 4), target(rig, GPU_FORMAT_RGBA8UNORM, 0),
                    .discard = true, .clear = {0, 0, 1, 1}}},
        .depth = {target(rig, GPU_FORMAT_DEPTH32FLOAT, 4), .clear = {1}}};
    gpu_cmd_begin_render(&rig->commands, &pass);
    gpu_cmd_set_pipeline(&rig->commands, rig_keep(rig, gpu_create_pipeline(rig->gpu, &desc)));
    gpu_cmd_draw(&rig->commands, 3, 2, 0, 0); // the second is hidden
    gpu_cmd_draw_indexed(&rig->commands, indices, 3, 1);
    gpu_cmd_draw_indirect(&rig->commands, counts, 0);
    gpu_cmd_submit(&rig->commands);
    uint8_t pixels[4][4];
    test_read_texture(rig->gpu, pass.colors[0].resolve, pixels, 8, 2);
    for (size_t i = 0; i < 4; i++) {
        assert_near(pixels[i][0], 0.75 * 255, 2);
        assert_int_equal(pixels[i][2], 255);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_format_can_be_made),
        RIG_TEST(rows_run_on_through_slices),
        RIG_TEST(a_large_texture_is_cleared_whole),
        RIG_TEST(draws_blend_and_test_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
