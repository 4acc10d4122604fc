#include "engine/view/picture.h"

#include "engine/compute/bind.h"
#include "engine/inspect/profiler.h"
#include "engine/inspect/stopwatch.h"
#include "engine/sim/sim.h"
#include "orrery/view.h"

typedef struct OwnPass {
    Shader *shader;
    RenderSettings settings;
} OwnPass;

typedef struct Picture {
    orr_sim *sim;
    PaintScene scene;
    bool has_shapes; // that a camera can be fitted to
    LIST(OwnPass) passes;
    bool failed;
} Picture;

static uint32_t canvas_of(const orr_sim *sim, const View *view) {
    return (uint32_t)(view - sim->views);
}

static bool describe_scene(orr_sim *sim, const View *view, Picture *picture) {
    PaintLayer *layers = ARENA_ARRAY(&sim->scratch, PaintLayer, sim->schema->resources.count);
    *picture = (Picture){.sim = sim,
                         .scene = {.width = view->width,
                                   .height = view->height,
                                   .density = view->density,
                                   .camera = view_camera(view),
                                   .layers = layers}};
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        const SchemaResource *resource = sim->resources[i].schema;
        if (resource->layer.kind == LAYER_NONE || resource->layer.canvas != canvas_of(sim, view)) {
            continue;
        }
        picture->has_shapes |= resource->layer.kind != LAYER_GRID;
        layers[i].buffer = resource_state(&sim->resources[i], 0);
        if (!settings_read_layer(sim->vm, resource->object, &layers[i].settings, sim_diags(sim))) {
            return false;
        }
    }
    return settings_read_post(sim->vm, view->schema->post, &picture->scene.post, sim_diags(sim));
}

static LangValue new_vector(LangVm *vm, const double *numbers, size_t count) {
    LangValue vector = lang_new_vector(vm, count);
    for (size_t i = 0; i < count; i++) {
        lang_put_at(vm, vector, i, lang_number(numbers[i]));
    }
    return vector;
}

bool picture_pointer_object(orr_sim *sim, View *view, double x, double y, LangValue *object) {
    Picture picture;
    if (!view_update_camera(sim, view) || !describe_scene(sim, view, &picture)) {
        return false;
    }
    PaintPlace place = paint_locate(&sim->scratch, sim->schema, canvas_of(sim, view), &picture.scene, x, y);
    LangVm *vm = sim->vm;
    *object = lang_new_object(vm);
    lang_put(vm, *object, "x", lang_number(x));
    lang_put(vm, *object, "y", lang_number(y));
    lang_put(vm, *object, "width", lang_number(view->width));
    lang_put(vm, *object, "height", lang_number(view->height));
    lang_put(vm, *object, "origin", new_vector(vm, place.origin, 3));
    lang_put(vm, *object, "direction", new_vector(vm, place.direction, 3));
    lang_put(vm, *object, "cell", place.is_on_grid ? new_vector(vm, place.cell, 2) : (LangValue){0});
    lang_put(vm, *object, "canvas", lang_new_string(vm, view->schema->id));
    return true;
}

static bool painter_is_sound(orr_sim *sim, const View *view) {
    GpuProblem problem;
    return painter_status(view->painter, &problem) != GPU_FAILED ||
           diag_error(sim_diags(sim), view->schema->at, "the GPU cannot draw a picture of %u by %u: %s",
                      view->width, view->height, problem.message);
}

orr_status picture_prepare(orr_sim *sim, View *view) {
    orr_status status = profiler_admit(sim);
    if (status != ORR_OK) {
        return status;
    }
    Picture picture;
    if (!view_update_camera(sim, view) || !describe_scene(sim, view, &picture)) {
        return ORR_FAILED;
    }
    if (!view->painter) {
        view->painter =
            painter_create(&sim->arena, sim->gpu, &sim->painters_cache, sim->schema, canvas_of(sim, view));
    }
    if (!view->is_measuring) {
        if (view->camera.distance > 0 || !picture.has_shapes) {
            return ORR_OK;
        }
        painter_measure(view->painter, &picture.scene, &sim->batch.commands);
        if (!painter_is_sound(sim, view) || !batch_submit(sim)) {
            return ORR_FAILED;
        }
        view->is_measuring = true;
    }
    gpu_poll(sim->gpu);
    view->is_measuring = painter_fit(view->painter, &picture.scene, &view->camera) == GPU_PENDING;
    return !batch_check_device(sim) ? ORR_FAILED : view->is_measuring ? ORR_WAITING : ORR_OK;
}

static bool list_own_passes(orr_sim *sim, const View *view, Picture *picture) {
    for (size_t i = 0; i < sim->schema->shaders.count; i++) {
        OwnPass pass = {.shader = &sim->shaders[i]};
        const SchemaShader *schema = pass.shader->schema;
        if (!schema->interface.is_render || schema->canvas != canvas_of(sim, view)) {
            continue;
        }
        if (!settings_read_render(sim->vm, schema->object, &pass.settings, sim_diags(sim)) ||
            !shader_program(sim, pass.shader, WGSL_SIZE_DECLARED, pass.settings.cull)) {
            return false;
        }
        if (pass.settings.visible) {
            LIST_ADD(&sim->scratch, picture->passes, pass);
        }
    }
    return true;
}

static uint32_t count_or(double count, uint64_t usual, uint64_t most) {
    return (uint32_t)(count < 0 ? usual : count < (double)most ? (uint64_t)count : most);
}

static GpuHandle buffer_of(const orr_sim *sim, const SchemaResource *resource) {
    return resource ? resource_state(&sim->resources[resource->index], 0) : 0;
}

static void record_draw(const orr_sim *sim, const SchemaShader *shader, const RenderSettings *settings,
                        GpuCommands *commands) {
    GpuHandle indices = buffer_of(sim, shader->indices), counts = buffer_of(sim, shader->indirect);
    uint32_t instances = count_or(settings->instance_count, 1, UINT32_MAX);
    if (indices && counts) {
        gpu_cmd_draw_indexed_indirect(commands, indices, counts);
    } else if (counts) {
        gpu_cmd_draw_indirect(commands, counts, 0);
    } else if (indices) {
        uint64_t all = shader->indices->size / sizeof(uint32_t);
        gpu_cmd_draw_indexed(commands, indices, count_or(settings->vertex_count, all, all), instances);
    } else {
        gpu_cmd_draw(commands, count_or(settings->vertex_count, 3, UINT32_MAX), instances, 0, 0);
    }
}

static void draw_own_passes(void *context, GpuCommands *commands) {
    Picture *picture = context;
    orr_sim *sim = picture->sim;
    for (size_t i = 0; i < picture->passes.count; i++) {
        Shader *shader = picture->passes.items[i].shader;
        const RenderSettings *settings = &picture->passes.items[i].settings;
        const SchemaShader *schema = shader->schema;
        bool is_timed =
            profiler_interrupt(sim, (Task){.kind = ORR_TASK_RENDER, .name = schema->id, .at = schema->at});
        gpu_cmd_set_pipeline(commands, shader->plain.pipelines[settings->cull]);
        bind_defaults(sim, shader);
        if (!bind_groups(sim, shader, &shader->plain, 0, schema->at)) {
            picture->failed = true;
            return;
        }
        record_draw(sim, schema, settings, commands);
        if (is_timed) {
            profiler_resume(sim);
        }
    }
}

bool picture_draw(orr_sim *sim, View *view, GpuHandle target, GpuFormat format, bool is_storage) {
    Picture picture;
    if (!describe_scene(sim, view, &picture) || !list_own_passes(sim, view, &picture) ||
        !batch_reserve(sim, uniforms_ring_bytes(sim))) {
        return false;
    }
    picture.scene.draw_own = picture.passes.count ? draw_own_passes : NULL;
    picture.scene.context = &picture;
    picture.scene.target_is_storage = is_storage;
    view_share(sim, view);
    sim->batch.last_at = view->schema->at;
    stopwatch_mark(sim->stopwatch, &sim->batch.commands);
    profiler_begin(sim, (Task){.kind = ORR_TASK_DRAWING, .name = view->schema->id, .at = view->schema->at});
    painter_paint(view->painter, &picture.scene, &sim->batch.commands, target, format);
    profiler_end(sim);
    stopwatch_mark(sim->stopwatch, &sim->batch.commands);
    // A step that is waiting for the GPU goes on with the main canvas's camera.
    bool drawn = view_share_with_kernels(sim) && !picture.failed && painter_is_sound(sim, view);
    return batch_submit(sim) && drawn;
}

typedef struct Presentation {
    size_t canvas;
    GpuSurface *surface;
} Presentation;

static orr_status present(orr_sim *sim, void *context) {
    const Presentation *presentation = context;
    View *view = view_at(sim, presentation->canvas);
    orr_status status = view ? picture_prepare(sim, view) : ORR_FAILED;
    if (status != ORR_OK) {
        return status;
    }
    GpuFormat format;
    GpuHandle target = gpu_surface_acquire(presentation->surface, view->width, view->height, &format);
    if (!target) {
        return status_of(batch_submit(sim));
    }
    bool drawn = picture_draw(sim, view, target, format, false);
    gpu_surface_present(presentation->surface);
    return status_of(drawn);
}

orr_status orr_sim_present(orr_sim *sim, size_t canvas, orr_surface *surface) {
    return sim_enter_running(sim, present, &(Presentation){.canvas = canvas, .surface = surface});
}

static orr_status draw_unseen(orr_sim *sim, void *canvas) {
    View *view = view_at(sim, *(size_t *)canvas);
    if (!view || !orr_sim_canvas(sim, canvas_of(sim, view)).has_content) {
        return status_of(view != NULL);
    }
    orr_status status = batch_admit(sim, view->schema->at);
    status = status == ORR_OK ? picture_prepare(sim, view) : status;
    if (status != ORR_OK) {
        return status;
    }
    if (view->unseen.width != view->width || view->unseen.height != view->height) {
        GpuTextureDesc desc = {.width = view->width,
                               .height = view->height,
                               .format = GPU_FORMAT_RGBA8UNORM,
                               .usage = GPU_TEXTURE_TARGET | GPU_TEXTURE_STORAGE};
        gpu_release(sim->gpu, view->unseen.texture);
        view->unseen = (Unseen){gpu_create_texture(sim->gpu, &desc), view->width, view->height};
    }
    return status_of(picture_draw(sim, view, view->unseen.texture, GPU_FORMAT_RGBA8UNORM, true));
}

orr_status orr_sim_draw_unseen(orr_sim *sim, size_t canvas) {
    return sim_enter_running(sim, draw_unseen, &canvas);
}
