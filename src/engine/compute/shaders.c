#include "engine/sim/sim.h"

#include "engine/compute/launch.h"
#include "engine/compute/pipelines.h"
#include "engine/sim/reload.h"

#include <stdlib.h>

void shaders_describe(orr_sim *sim) {
    sim->shaders = ARENA_ARRAY(&sim->arena, Shader, sim->schema->shaders.count);
    for (size_t i = 0; i < sim->schema->shaders.count; i++) {
        const SchemaShader *schema = &sim->schema->shaders.items[i];
        size_t count = schema->interface.binding_count;
        sim->shaders[i] = (Shader){.schema = schema,
                                   .counted.sizing = WGSL_SIZE_COUNTED,
                                   .folded.sizing = WGSL_SIZE_FOLDED,
                                   .bound = ARENA_ARRAY(&sim->arena, Resource *, count),
                                   .key = ARENA_ARRAY(&sim->arena, uint32_t, count + 1)};
    }
}

const Source *shader_source(orr_sim *sim, const SchemaShader *shader) {
    const SourceLoader *loader = &sim->sources.loader;
    return loader->load(loader->context, arena_format(&sim->scratch, "%s.wgsl", shader->id), shader->at,
                        true);
}

static int by_group_and_binding(const void *first, const void *second) {
    const Slot *a = first;
    const Slot *b = second;
    return a->group != b->group ? (a->group > b->group) - (a->group < b->group)
                                : (a->binding > b->binding) - (a->binding < b->binding);
}

static void list_slots(orr_sim *sim, const SchemaShader *shader, Program *program) {
    const WgslProgram *wgsl = program->wgsl;
    for (size_t i = 0; i < shader->interface.binding_count; i++) {
        const WgslBinding *binding = &shader->interface.bindings[i];
        if (wgsl->uses[i].used) {
            LIST_ADD(&sim->arena, program->slots, (Slot){binding->group, binding->binding, (int)i});
            sim->kernels_use_camera |=
                !shader->interface.is_render && shader->bindings[i].resource->kind == RESOURCE_CAMERA;
        }
    }
    if (wgsl->uses_builtins) {
        LIST_ADD(&sim->arena, program->slots, (Slot){0, wgsl->builtins_binding, SLOT_BUILTINS});
    }
    if (wgsl->uses_log) {
        LIST_ADD(&sim->arena, program->slots, (Slot){0, wgsl->log_binding, SLOT_LOG});
    }
    if (program->slots.count) {
        qsort(program->slots.items, program->slots.count, sizeof(Slot), by_group_and_binding);
        program->group_count = program->slots.items[program->slots.count - 1].group + 1;
    }
}

static bool translate(orr_sim *sim, Shader *shader, Program *program) {
    WgslOptions options = {.sizing = program->sizing, .for_browser = sim->loaded_with.for_browser};
    bool is_first = program == &shader->plain;
    // A later translation would only repeat the first one's warnings.
    Diags repeated = {.arena = &sim->scratch};
    program->wgsl = sim->twin && is_first ? sim->twin->shaders[shader->schema->index].plain.wgsl : NULL;
    if (!program->wgsl) {
        program->wgsl = wgsl_translate(&sim->arena, shader->source, &shader->schema->interface, &options,
                                       &sim->sources.loader, is_first ? sim_diags(sim) : &repeated);
    }
    for (size_t i = 0; i < repeated.list.count; i++) {
        if (repeated.list.items[i].is_error) {
            return diag_error(sim_diags(sim), shader->schema->at, "%s", repeated.list.items[i].message);
        }
    }
    if (!program->wgsl) {
        return false;
    }
    program->bind_groups = (Map){.arena = &sim->group_arena};
    list_slots(sim, shader->schema, program);
    return true;
}

static bool read_and_translate(orr_sim *sim, Shader *shader) {
    Diags *diags = sim_diags(sim);
    size_t errors = diags->error_count;
    shader->source = shader_source(sim, shader->schema);
    if (!shader->source) {
        if (diags->error_count == errors) {
            diag_error(diags, shader->schema->at, "there is no file `%s.wgsl`",
                       sources_path(sim, shader->schema->id));
            diag_mend(diags, "`orrery skeleton --write` creates it");
        }
        return false;
    }
    if (!translate(sim, shader, &shader->plain)) {
        return false;
    }
    if (shader->plain.wgsl->uses_log) {
        LIST_ADD(&sim->arena, sim->logging_shaders, shader);
    }
    Launch launch = launch_default(sim, shader, shader->schema->at);
    return shader->schema->interface.is_render || !launch.has_size || launch_count_workgroups(&launch, diags);
}

bool shaders_translate(orr_sim *sim) {
    bool translated = true;
    for (size_t i = 0; i < sim->schema->shaders.count; i++) {
        translated &= read_and_translate(sim, &sim->shaders[i]);
    }
    return translated;
}

static bool compile(orr_sim *sim, Shader *shader) {
    const SchemaShader *schema = shader->schema;
    if (!shader->plain.wgsl) {
        return diag_error(sim_diags(sim), schema->at,
                          "a simulation loaded with `schema_only` cannot be started");
    }
    if (schema->interface.is_render) {
        RenderSettings settings;
        return settings_read_render(sim->vm, schema->object, &settings, sim_diags(sim)) &&
               pipeline_create(sim, shader, &shader->plain, settings.cull);
    }
    Launch launch = launch_default(sim, shader, schema->at);
    if (launch.has_size && launch_count_workgroups(&launch, sim_diags(sim)) &&
        launch_sizing(&launch) == WGSL_SIZE_FOLDED) {
        return translate(sim, shader, &shader->folded) &&
               pipeline_create(sim, shader, &shader->folded, GPU_CULL_NONE);
    }
    // The script is likely to give the sizes that it gave before, and the earlier pipelines are at hand only
    // now.
    const Shader *before = replace_find_shader(sim->earlier, shader);
    return pipeline_create(sim, shader, &shader->plain, GPU_CULL_NONE) &&
           (!before || !before->counted.module ||
            shader_program(sim, shader, WGSL_SIZE_COUNTED, GPU_CULL_NONE)) &&
           (!before || !before->folded.module ||
            shader_program(sim, shader, WGSL_SIZE_FOLDED, GPU_CULL_NONE));
}

bool shaders_compile(orr_sim *sim) {
    bool compiled = true;
    for (size_t i = 0; i < sim->schema->shaders.count; i++) {
        compiled &= compile(sim, &sim->shaders[i]);
    }
    return compiled;
}

orr_status shaders_status(orr_sim *sim) {
    orr_status overall = ORR_OK;
    for (size_t i = 0; i < sim->schema->shaders.count; i++) {
        const Shader *shader = &sim->shaders[i];
        orr_status status =
            pipeline_status(sim, shader, shader->plain.module ? &shader->plain : &shader->folded);
        overall = status == ORR_OK || overall == ORR_WAITING ? overall : status;
    }
    return overall;
}

Program *shader_program(orr_sim *sim, Shader *shader, WgslSizing sizing, GpuCull cull) {
    Program *program = shader_variant(shader, sizing);
    // A pipeline that is still pending in a browser can be used; if it fails, so does the submit.
    bool usable = program->pipelines[cull] || ((program->wgsl || translate(sim, shader, program)) &&
                                               pipeline_create(sim, shader, program, cull) &&
                                               pipeline_status(sim, shader, program) != ORR_FAILED);
    return usable ? program : NULL;
}

bool program_may_write(const Program *program, const SchemaShader *shader, size_t binding) {
    return shader->bindings[binding].access != ACCESS_READ || program->wgsl->uses[binding].written;
}
