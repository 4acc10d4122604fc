#include "draw/grid.h"

#include "draw/legend.h"

#include <math.h>
#include <string.h>

static const char grid_code[] = {
#include "src/draw/shaders/grid.wgsl.inc"
};

enum { EXTREMES_BYTES = 16, EXTREMES_GROUPS = 2048 };

// `Grid` in grid.wgsl.
typedef struct GridUniform {
    float background[4];
    Rect panel, frame;
    uint32_t cells[2];
    float range[2];
    uint32_t finds_range, count, padding[2];
} GridUniform;

static Grid create_grid(ObjectPool *pool, const SchemaResource *resource, GpuFormat format) {
    GpuOwner *owner = &pool->owner;
    ColorMap map = resource->layer.color_map;
    const char *constants = arena_format(owner->arena, "const MAP = %du;\nconst LINEAR = %s;\n", map,
                                         format == GPU_FORMAT_RGBA16FLOAT ? "true" : "false");
    GpuHandle shader = make_shader(owner, CODE_PARTS(constants, draw_picture_code(owner->arena, format),
                                                     draw_color_code(owner->arena), grid_code));
    GpuHandle layout = MAKE_LAYOUT(owner, GPU_STAGE_COMPUTE, {.kind = GPU_BIND_UNIFORM},
                                   {.kind = GPU_BIND_STORAGE_READ}, {.kind = GPU_BIND_STORAGE_READ_WRITE},
                                   {.kind = GPU_BIND_TEXTURE_WRITE, .format = format});
    return (Grid){
        .resource = resource,
        .range = make_buffer(owner, EXTREMES_BYTES, GPU_BUFFER_STORAGE),
        .uniform = make_buffer(owner, sizeof(GridUniform), GPU_BUFFER_UNIFORM),
        .find_extremes =
            map == COLOR_MAP_SIGNED ? 0 : make_kernel(owner, shader, "find_extremes", HANDLES(layout)),
        .settle_range = make_kernel(owner, shader, "settle_range", HANDLES(layout)),
        .paint = make_kernel(owner, shader, "paint", HANDLES(layout)),
        .binder = make_binder(pool, layout, resource->history + 1),
    };
}

Grids grids_list(Arena *arena, const Schema *schema, uint32_t canvas) {
    Grids grids = {0};
    for (size_t i = 0; i < schema->resources.count; i++) {
        const SchemaResource *resource = &schema->resources.items[i];
        if (resource->layer.kind == LAYER_GRID && resource->layer.canvas == canvas) {
            LIST_ADD(arena, grids, (Grid){.resource = resource});
        }
    }
    return grids;
}

Grids grids_create(ObjectPool *pool, const Schema *schema, uint32_t canvas) {
    Grids grids = grids_list(pool->owner.arena, schema, canvas);
    GpuFormat format = painter_target_format(&schema->canvases.items[canvas]).colors[0];
    for (size_t i = 0; i < grids.count; i++) {
        grids.items[i] = create_grid(pool, grids.items[i].resource, format);
    }
    return grids;
}

// The largest frame of square cells within the margins, centred between them.
static Rect frame_within(Rect panel, Margins margins, const SchemaResource *resource) {
    if (margins.left + margins.right >= panel.width || margins.top + margins.bottom >= panel.height) {
        margins = (Margins){0};
    }
    uint32_t width = panel.width - margins.left - margins.right,
             height = panel.height - margins.top - margins.bottom;
    double cell = fmin((double)width / resource->width, (double)height / resource->height);
    Rect frame = {.width = (uint32_t)fmin(width, fmax(1, round(cell * resource->width))),
                  .height = (uint32_t)fmin(height, fmax(1, round(cell * resource->height)))};
    frame.left = panel.left + margins.left + (width - frame.width) / 2;
    frame.top = panel.top + margins.top + (height - frame.height) / 2;
    return frame;
}

const Grid *grids_arrange(Grids *grids, const PaintScene *scene, bool has_axes) {
    uint64_t columns = 0, column = 0;
    for (size_t i = 0; i < grids->count; i++) {
        Grid *grid = &grids->items[i];
        grid->visible = scene->layers[grid->resource->index].settings.visible && columns < scene->width;
        columns += grid->visible;
    }
    const Grid *first = NULL;
    for (size_t i = 0; i < grids->count && columns; i++) {
        Grid *grid = &grids->items[i];
        if (grid->visible) {
            uint32_t left = (uint32_t)(scene->width * column / columns);
            uint32_t right = (uint32_t)(scene->width * ++column / columns);
            Margins margins = legend_margins(&grid->resource->layer, has_axes, scene);
            grid->panel = (Rect){left, 0, right - left, scene->height};
            grid->frame = frame_within(grid->panel, margins, grid->resource);
            first = first ? first : grid;
        }
    }
    return first;
}

static void paint_grid(const Grid *grid, const PaintLayer *now, const float background[4], GpuHandle picture,
                       GpuCommands *commands) {
    GridUniform uniform = {
        .panel = grid->panel,
        .frame = grid->frame,
        .cells = {grid->resource->width, grid->resource->height},
        .range = {-1, 1},
        .finds_range = grid->find_extremes && !now->settings.has_range,
        .count = paint_layer_count(now, &grid->resource->layer),
    };
    memcpy(uniform.background, background, sizeof uniform.background);
    for (int k = 0; k < 2 && now->settings.has_range; k++) {
        uniform.range[k] = (float)fmin(3e38, fmax(-3e38, now->settings.range[k]));
    }
    gpu_write_buffer(commands->gpu, grid->uniform, 0, &uniform, sizeof uniform);

    const struct {
        GpuHandle kernel;
        uint32_t x, y;
    } steps[] = {
        {grid->find_extremes, workgroups_for(uniform.count, EXTREMES_GROUPS), 1},
        {grid->settle_range, 1, 1},
        {grid->paint, divide_rounding_up(grid->panel.width, 16), divide_rounding_up(grid->panel.height, 8)},
    };
    for (size_t i = uniform.finds_range ? 0 : 1; i < COUNT_OF(steps); i++) {
        gpu_cmd_set_pipeline(commands, steps[i].kernel);
        binder_bind(commands, 0, grid->binder, HANDLES(grid->uniform, now->buffer, grid->range, picture));
        gpu_cmd_dispatch(commands, steps[i].x, steps[i].y, 1);
    }
}

void grids_paint(const Grids *grids, const PaintScene *scene, const float background[4], GpuHandle picture,
                 GpuCommands *commands) {
    for (size_t i = 0; i < grids->count; i++) {
        const Grid *grid = &grids->items[i];
        if (grid->visible) {
            paint_grid(grid, &scene->layers[grid->resource->index], background, picture, commands);
        }
    }
}
