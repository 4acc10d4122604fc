#include "draw/finish.h"

#include <math.h>

static const char finish_code[] = {
#include "src/draw/shaders/finish.wgsl.inc"
};

enum {
    MOST_LEVELS = 12,
    TOP_SIDE = 16,   // the pyramid ends at the first level with a side no longer than this
    FINE_SIDE = 1440 // from here on, its base is a quarter of the picture's width rather than half
};

// `Post` in finish.wgsl.
typedef struct PostUniform {
    float size[2], glow_scale[2];
    float exposure, bloom, threshold, knee, vignette;
    uint32_t tone_map, shrink, padding;
} PostUniform;

typedef struct Level {
    uint32_t width, height;
    GpuHandle narrow, wide; // its own blur, and that averaged with all the wider ones
    Binder *narrowing, *widening;
} Level;

struct Finish {
    Kit *kit;
    GpuHandle shader, uniform, sampler, level_layout;
    GpuHandle extract, halve, widen, store; // compiled when first needed
    ScreenPass draw;
    Binder *storing, *drawing;
    Level levels[MOST_LEVELS];
    uint32_t level_count;
};

// With a storage texture of the format `out`, or for a render pass if that is none.
static GpuHandle create_layout(GpuOwner *owner, GpuFormat out) {
    const GpuLayoutEntry light = {.kind = GPU_BIND_TEXTURE, .format = GPU_FORMAT_RGBA16FLOAT};
    const GpuLayoutEntry entries[] = {{.kind = GPU_BIND_UNIFORM},
                                      {.kind = GPU_BIND_SAMPLER_LINEAR},
                                      light,
                                      light,
                                      {.kind = GPU_BIND_TEXTURE_WRITE, .format = out}};
    return kit_layout(owner, out ? GPU_STAGE_COMPUTE : GPU_STAGE_FRAGMENT, entries, out ? 5 : 4);
}

Finish *finish_create(Kit *kit, bool keeps_alpha) {
    GpuOwner *owner = &kit->owner;
    const char *constants = keeps_alpha ? "const KEEPS_ALPHA = true;\n" : "const KEEPS_ALPHA = false;\n";
    Finish *finish = ARENA_NEW(owner->arena, Finish);
    *finish = (Finish){
        .kit = kit,
        .shader = kit_shader(owner, KIT_PARTS(constants, kit_color_code(owner->arena), finish_code)),
        .uniform = kit_buffer(owner, sizeof(PostUniform), GPU_BUFFER_UNIFORM),
        .sampler = gpu_own(owner, gpu_create_sampler(owner->gpu, true, GPU_CLAMP)),
        .level_layout = create_layout(owner, GPU_FORMAT_RGBA16FLOAT),
        .storing = kit_binder(kit, create_layout(owner, GPU_FORMAT_RGBA8UNORM), 1),
        .drawing = kit_binder(kit, create_layout(owner, GPU_FORMAT_NONE), 1),
    };
    finish->draw.desc = (GpuPipelineDesc){.shader = finish->shader,
                                          .layouts = {finish->drawing->layout},
                                          .vertex_entry = "whole_screen",
                                          .fragment_entry = "finish_drawn"};
    for (size_t i = 0; i < MOST_LEVELS; i++) {
        finish->levels[i].narrowing = kit_binder(kit, finish->level_layout, 1);
        finish->levels[i].widening = kit_binder(kit, finish->level_layout, 1);
    }
    return finish;
}

void finish_resize(Finish *finish) {
    finish->level_count = 0;
}

static void create_pyramid(Finish *finish, uint32_t width, uint32_t height) {
    GpuTextureDesc desc = {.width = width,
                           .height = height,
                           .format = GPU_FORMAT_RGBA16FLOAT,
                           .usage = GPU_TEXTURE_SAMPLED | GPU_TEXTURE_STORAGE};
    for (bool is_top = false; !is_top;) {
        Level *level = &finish->levels[finish->level_count++];
        is_top = desc.width <= TOP_SIDE || desc.height <= TOP_SIDE || finish->level_count == MOST_LEVELS;
        level->width = desc.width;
        level->height = desc.height;
        level->narrow = kit_texture(&finish->kit->sized, desc);
        level->wide = is_top ? level->narrow : kit_texture(&finish->kit->sized, desc);
        desc.width = kit_divide_up(desc.width, 2);
        desc.height = kit_divide_up(desc.height, 2);
    }
}

static void set_kernel(Finish *finish, GpuHandle *kernel, const char *entry, GpuHandle layout,
                       GpuCommands *commands) {
    if (!*kernel) {
        *kernel = kit_kernel(&finish->kit->owner, finish->shader, entry, KIT_HANDLES(layout));
    }
    gpu_cmd_set_pipeline(commands, *kernel);
}

static void fill_level(Finish *finish, const Level *level, bool wide, GpuHandle source, GpuHandle glow,
                       GpuCommands *commands) {
    kit_bind(commands, 0, wide ? level->widening : level->narrowing,
             KIT_HANDLES(finish->uniform, finish->sampler, source, glow, wide ? level->wide : level->narrow));
    gpu_cmd_dispatch(commands, kit_divide_up(level->width, 16), kit_divide_up(level->height, 8), 1);
}

static GpuHandle record_bloom(Finish *finish, GpuHandle light, GpuCommands *commands) {
    const Level *levels = finish->levels;
    set_kernel(finish, &finish->extract, "extract", finish->level_layout, commands);
    fill_level(finish, &levels[0], false, light, light, commands);
    for (uint32_t i = 1; i < finish->level_count; i++) {
        set_kernel(finish, &finish->halve, "halve", finish->level_layout, commands);
        fill_level(finish, &levels[i], false, levels[i - 1].narrow, levels[i - 1].narrow, commands);
    }
    for (uint32_t i = finish->level_count - 1; i-- > 0;) {
        set_kernel(finish, &finish->widen, "widen", finish->level_layout, commands);
        fill_level(finish, &levels[i], true, levels[i].narrow, levels[i + 1].wide, commands);
    }
    return levels[0].wide;
}

void finish_record(Finish *finish, const PaintScene *scene, GpuHandle light, GpuCommands *commands,
                   GpuHandle target, GpuFormat format) {
    const PostSettings *post = &scene->post;
    uint32_t shrink = scene->width >= FINE_SIDE && scene->height >= FINE_SIDE ? 4 : 2;
    uint32_t base_width = kit_divide_up(scene->width, shrink),
             base_height = kit_divide_up(scene->height, shrink);
    PostUniform uniform = {
        .size = {(float)scene->width, (float)scene->height},
        .glow_scale = {1 / (float)(base_width * shrink), 1 / (float)(base_height * shrink)},
        .exposure = (float)fmax(0, post->exposure),
        .bloom = (float)post->bloom,
        .threshold = (float)fmax(0, post->bloom_threshold),
        .knee = (float)fmax(0, fmin(post->bloom_knee, post->bloom_threshold)),
        .vignette = (float)post->vignette,
        .tone_map = post->tone_map,
        .shrink = shrink,
    };
    gpu_write_buffer(commands->gpu, finish->uniform, 0, &uniform, sizeof uniform);

    GpuHandle glow = light;
    if (post->bloom > 0) {
        if (!finish->level_count) {
            create_pyramid(finish, base_width, base_height);
        }
        glow = record_bloom(finish, light, commands);
    }
    if (scene->target_is_storage && format == GPU_FORMAT_RGBA8UNORM) {
        set_kernel(finish, &finish->store, "finish_stored", finish->storing->layout, commands);
        kit_bind(commands, 0, finish->storing,
                 KIT_HANDLES(finish->uniform, finish->sampler, light, glow, target));
        gpu_cmd_dispatch(commands, kit_divide_up(scene->width, 32), kit_divide_up(scene->height, 8), 1);
    } else {
        kit_begin_screen_pass(finish->kit, &finish->draw, commands, (GpuAttachment){.texture = target},
                              format);
        kit_bind(commands, 0, finish->drawing, KIT_HANDLES(finish->uniform, finish->sampler, light, glow));
        gpu_cmd_draw(commands, 3, 1, 0, 0);
    }
    gpu_cmd_end_pass(commands);
}
