#include "draw/draw.h"

#include "draw/finish.h"
#include "draw/legend.h"
#include "draw/shapes.h"

#include <math.h>
#include <string.h>

static const char copy_code[] = {
#include "src/draw/shaders/copy.wgsl.inc"
};
static const char translucent_code[] = {
#include "src/draw/shaders/translucent.wgsl.inc"
};

// Textures of the picture's size, each made when it is first needed.
typedef struct Textures {
    GpuHandle scene, samples, depth, backdrop;
    GpuHandle sums, passed, nearest; // for translucent shapes
} Textures;

typedef enum Measuring { MEASURING_NONE, MEASURING_RECORDED, MEASURING_READ } Measuring;

struct Painter {
    Kit kit;
    const SchemaCanvas *canvas;
    GpuTargetFormat format;
    float background[4];
    Grids grids;
    Shapes *shapes; // each of these three may be NULL
    Finish *finish;
    Legend *legend;

    uint32_t width, height;
    Textures textures;
    ScreenPass copy;
    GpuHandle copy_backdrop, blend_translucent;
    Binder *copying, *copying_backdrop, *blending;

    GpuHandle staging;
    Measuring measuring;
    CameraSettings measured_with;
};

GpuTargetFormat painter_target_format(const SchemaCanvas *canvas) {
    return (GpuTargetFormat){.colors = {canvas->post ? GPU_FORMAT_RGBA16FLOAT : GPU_FORMAT_RGBA8UNORM},
                             .depth = GPU_FORMAT_DEPTH32FLOAT,
                             .samples = canvas->antialias ? 4 : 1};
}

static void prepare_copying(Painter *painter) {
    GpuOwner *owner = &painter->kit.owner;
    GpuHandle layout = KIT_LAYOUT(owner, GPU_STAGE_FRAGMENT,
                                  {.kind = GPU_BIND_TEXTURE, .format = painter->format.colors[0]});
    painter->copying = kit_binder(&painter->kit, layout, 1);
    painter->copying_backdrop = kit_binder(&painter->kit, layout, 1);
    painter->copy.desc = (GpuPipelineDesc){.shader = kit_shader(owner, KIT_PARTS(copy_code)),
                                           .layouts = {layout},
                                           .vertex_entry = "whole_screen",
                                           .fragment_entry = "copy"};
}

static void prepare_blending(Painter *painter) {
    GpuOwner *owner = &painter->kit.owner;
    bool is_multisampled = painter->format.samples > 1;
    const char *alias = is_multisampled ? "alias Samples = texture_multisampled_2d<f32>;\n"
                                        : "alias Samples = texture_2d<f32>;\n";
    GpuLayoutEntry samples = {
        .kind = GPU_BIND_TEXTURE, .format = GPU_FORMAT_RGBA16FLOAT, .is_multisampled = is_multisampled};
    painter->blending =
        kit_binder(&painter->kit, KIT_LAYOUT(owner, GPU_STAGE_FRAGMENT, samples, samples, samples), 1);
    painter->blend_translucent =
        kit_pipeline(owner, (GpuPipelineDesc){.shader = kit_shader(owner, KIT_PARTS(alias, translucent_code)),
                                              .layouts = {painter->blending->layout},
                                              .vertex_entry = "whole_screen",
                                              .fragment_entry = "blend",
                                              .target = {.colors = {painter->format.colors[0]},
                                                         .samples = painter->format.samples},
                                              .blends = {GPU_BLEND_PREMULTIPLIED}});
}

// A background is a colour for the display, also where the scene is in linear light.
static void set_background(Painter *painter) {
    memcpy(painter->background, painter->canvas->background, sizeof painter->background);
    for (int k = 0; k < 3 && painter->canvas->post; k++) {
        float c = painter->background[k];
        painter->background[k] = c <= 0.04045F ? c / 12.92F : powf((c + 0.055F) / 1.055F, 2.4F);
    }
}

Painter *painter_create(Arena *arena, Gpu *gpu, const Schema *schema, uint32_t canvas) {
    Painter *painter = ARENA_NEW(arena, Painter);
    Kit *kit = &painter->kit;
    kit->owner = kit->sized = (GpuOwner){.gpu = gpu, .arena = arena};
    painter->canvas = &schema->canvases.items[canvas];
    painter->format = painter_target_format(painter->canvas);
    set_background(painter);
    prepare_copying(painter);
    painter->grids = grids_create(kit, schema, canvas);
    painter->shapes = shapes_create(kit, schema, canvas);
    painter->legend = legend_create(kit, painter->canvas, &painter->grids);
    if (painter->shapes) {
        prepare_blending(painter);
    }
    if (painter->canvas->post) {
        painter->finish = finish_create(kit, painter->background[3] < 1);
    }
    return painter;
}

static void forget_measurement(Painter *painter) {
    if (painter->staging) {
        gpu_release(painter->kit.owner.gpu, painter->staging);
    }
    painter->staging = 0;
    painter->measuring = MEASURING_NONE;
}

void painter_release(Painter *painter) {
    forget_measurement(painter);
    kit_release(&painter->kit);
}

GpuStatus painter_status(Painter *painter, GpuProblem *problem) {
    return kit_status(&painter->kit, problem);
}

static void resize(Painter *painter, uint32_t width, uint32_t height) {
    if (width == painter->width && height == painter->height) {
        return;
    }
    kit_release_sized(&painter->kit);
    painter->width = width;
    painter->height = height;
    painter->textures = (Textures){0};
    if (painter->shapes) {
        shapes_resize(painter->shapes, width, height);
    }
    if (painter->finish) {
        finish_resize(painter->finish);
    }
}

static GpuHandle texture(Painter *painter, GpuHandle *slot, GpuFormat format, uint32_t samples,
                         uint32_t usage) {
    if (!*slot) {
        GpuTextureDesc desc = {.width = painter->width,
                               .height = painter->height,
                               .format = format,
                               .samples = samples,
                               .usage = usage};
        *slot = kit_texture(&painter->kit.sized, desc);
    }
    return *slot;
}

// One that any kind of pass can fill or read.
static GpuHandle picture(Painter *painter, GpuHandle *slot) {
    return texture(painter, slot, painter->format.colors[0], 1,
                   GPU_TEXTURE_TARGET | GPU_TEXTURE_SAMPLED | GPU_TEXTURE_STORAGE);
}

static GpuAttachment sampled_target(Painter *painter, GpuHandle *slot, GpuFormat format) {
    return (GpuAttachment){.texture = texture(painter, slot, format, painter->format.samples,
                                              GPU_TEXTURE_TARGET | GPU_TEXTURE_SAMPLED)};
}

static void draw_backdrop(Painter *painter, GpuCommands *commands) {
    if (!painter->copy_backdrop) {
        GpuPipelineDesc desc = painter->copy.desc;
        desc.target = painter->format;
        desc.depth = GPU_DEPTH_IGNORE;
        painter->copy_backdrop = kit_pipeline(&painter->kit.owner, desc);
    }
    gpu_cmd_set_pipeline(commands, painter->copy_backdrop);
    kit_bind(commands, 0, painter->copying_backdrop, KIT_HANDLES(painter->textures.backdrop));
    gpu_cmd_draw(commands, 3, 1, 0, 0);
}

// Every draw here is indirect, and empty unless the survey met something translucent.
static void draw_translucent(Painter *painter, GpuAttachment color, GpuCommands *commands) {
    Textures *textures = &painter->textures;
    GpuTargetFormat sum_format = shapes_sum_format(painter->format);
    GpuRenderPass pass = {.colors = {sampled_target(painter, &textures->sums, sum_format.colors[0]),
                                     sampled_target(painter, &textures->passed, sum_format.colors[1])},
                          .depth = {.texture = textures->depth, .keep = true}};
    pass.colors[1].clear[0] = 1;
    gpu_cmd_begin_render(commands, &pass);
    shapes_draw(painter->shapes, SHAPES_SUMMED, commands);
    gpu_cmd_end_pass(commands);

    pass = (GpuRenderPass){.colors = {sampled_target(painter, &textures->nearest, painter->format.colors[0])},
                           .depth = {.texture = textures->depth, .keep = true, .discard = true}};
    gpu_cmd_begin_render(commands, &pass);
    shapes_draw(painter->shapes, SHAPES_NEAREST, commands);
    gpu_cmd_end_pass(commands);

    color.keep = true;
    gpu_cmd_begin_render(commands, &(GpuRenderPass){.colors = {color}});
    gpu_cmd_set_pipeline(commands, painter->blend_translucent);
    kit_bind(commands, 0, painter->blending,
             KIT_HANDLES(textures->sums, textures->passed, textures->nearest));
    gpu_cmd_draw_indirect(commands, shapes_findings(painter->shapes),
                          offsetof(SceneSurvey, blend_translucent));
    gpu_cmd_end_pass(commands);
}

// The grids, the author's passes and the shapes, into `out`.
static void draw_scene(Painter *painter, const PaintScene *scene, const Grid *grid, GpuHandle out,
                       GpuCommands *commands) {
    Textures *textures = &painter->textures;
    GpuTargetFormat format = painter->format;
    if (grid) {
        grids_paint(&painter->grids, scene, painter->background, picture(painter, &textures->backdrop),
                    commands);
    }
    if (painter->shapes) {
        View view = grid ? view_of_grid(grid->frame, scene->width, scene->height)
                         : view_of_camera(&scene->camera, scene->width, scene->height);
        shapes_survey(painter->shapes, scene, view, commands);
    }

    GpuAttachment last = {.texture = out};
    if (format.samples > 1) {
        GpuHandle samples =
            texture(painter, &textures->samples, format.colors[0], format.samples, GPU_TEXTURE_TARGET);
        last = (GpuAttachment){.texture = samples, .resolve = out, .discard = true};
    }
    GpuRenderPass pass = {
        .colors = {painter->shapes ? (GpuAttachment){.texture = last.texture} : last},
        .depth = {.texture =
                      texture(painter, &textures->depth, format.depth, format.samples, GPU_TEXTURE_TARGET),
                  .discard = !painter->shapes,
                  .clear = {1}},
    };
    memcpy(pass.colors[0].clear, painter->background, sizeof painter->background);
    gpu_cmd_begin_render(commands, &pass);
    if (grid) {
        draw_backdrop(painter, commands);
    }
    if (scene->draw_own) {
        scene->draw_own(scene->context, commands);
    }
    if (painter->shapes) {
        shapes_draw(painter->shapes, SHAPES_SOLID, commands);
    }
    gpu_cmd_end_pass(commands);
    if (painter->shapes) {
        draw_translucent(painter, last, commands);
    }
}

void painter_paint(Painter *painter, const PaintScene *scene, GpuCommands *commands, GpuHandle target,
                   GpuFormat format) {
    resize(painter, scene->width, scene->height);
    const Grid *grid = grids_arrange(&painter->grids, scene, painter->canvas->has_axes);
    bool only_grids = grid && !painter->shapes && !scene->draw_own;
    bool is_direct = format == painter->format.colors[0] && (!only_grids || scene->target_is_storage);
    GpuHandle out = is_direct ? target : picture(painter, &painter->textures.scene);
    if (only_grids) {
        grids_paint(&painter->grids, scene, painter->background, out, commands);
        gpu_cmd_end_pass(commands);
    } else {
        draw_scene(painter, scene, grid, out, commands);
    }

    if (painter->finish) {
        finish_record(painter->finish, scene, out, commands, target, format);
    } else if (!is_direct) {
        kit_begin_screen_pass(&painter->kit, &painter->copy, commands, (GpuAttachment){.texture = target},
                              format);
        kit_bind(commands, 0, painter->copying, KIT_HANDLES(out));
        gpu_cmd_draw(commands, 3, 1, 0, 0);
        gpu_cmd_end_pass(commands);
    }
    if (painter->legend) {
        legend_draw(painter->legend, scene, commands, target, format);
    }
}

void painter_measure(Painter *painter, const PaintScene *scene, GpuCommands *commands) {
    forget_measurement(painter);
    if (!painter->shapes) {
        return;
    }
    CameraSettings narrowed = view_narrowed(&scene->camera);
    shapes_survey(painter->shapes, scene, view_of_camera(&narrowed, scene->width, scene->height), commands);
    shapes_measure(painter->shapes, commands);
    painter->staging = gpu_create_buffer(commands->gpu, sizeof(SceneSurvey), GPU_BUFFER_STAGING);
    gpu_cmd_copy_buffer(commands, shapes_findings(painter->shapes), 0, painter->staging, 0,
                        sizeof(SceneSurvey));
    painter->measuring = MEASURING_RECORDED;
    painter->measured_with = scene->camera;
}

GpuStatus painter_fit(Painter *painter, const PaintScene *scene, CameraSettings *camera) {
    Gpu *gpu = painter->kit.owner.gpu;
    if (painter->measuring == MEASURING_NONE) {
        return GPU_READY;
    }
    if (painter->measuring == MEASURING_RECORDED) {
        gpu_read_begin(gpu, painter->staging, sizeof(SceneSurvey));
        painter->measuring = MEASURING_READ;
    }
    GpuStatus status = gpu_status(gpu, painter->staging, NULL);
    if (status == GPU_PENDING) {
        return status;
    }
    const SceneSurvey *survey = status == GPU_READY ? gpu_read_bytes(gpu, painter->staging) : NULL;
    // The camera may have turned while the answer was on its way.
    CameraSettings fitted = painter->measured_with;
    if (survey && view_fit(survey, (double)scene->width / scene->height, &fitted)) {
        camera->distance = fitted.distance;
        memcpy(camera->target, fitted.target, sizeof camera->target);
    }
    gpu_read_end(gpu, painter->staging);
    forget_measurement(painter);
    return survey ? GPU_READY : GPU_FAILED;
}
