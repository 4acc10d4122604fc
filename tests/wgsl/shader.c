#include "wgsl/shader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const Source *shader_source(Shader *shader, const char *text) {
    return source_create(&shader->arena, "a.wgsl", text, strlen(text), &shader->diags);
}

static const WgslType *find(Shader *shader, const char *spelling) {
    return wgsl_types_find(shader->interface.types, spelling, (Span){0}, &shader->diags);
}

int shader_set_up(void **state) {
    static const WgslConstant constants[] = {{.name = "N", .value = 100}, {.name = "G", .value = 9.5}};
    Shader *shader = *state = calloc(1, sizeof *shader);
    shader->arena.heap = &shader->heap;
    shader->diags.arena = &shader->arena;
    WgslTypes *types = wgsl_types_parse(
        &shader->arena, shader_source(shader, "struct Body { position: vec3f, mass: f32, hits: u32 }"),
        &shader->diags);
    shader->interface = (WgslInterface){.id = "a",
                                        .workgroup_size = {1, 1, 1},
                                        .types = types,
                                        .bindings = shader->bindings,
                                        .binding_count = COUNT_OF(shader->bindings),
                                        .constants = constants,
                                        .constant_count = COUNT_OF(constants)};
    WgslMember fields[] = {{.name = "one", .type = find(shader, "i32")},
                           {.name = "half", .type = find(shader, "f32")},
                           {.name = "table", .type = find(shader, "array<f32, 3>")},
                           {.name = "last", .type = find(shader, "u32")}};
    WgslBinding *bindings = shader->bindings;
    bindings[0] =
        (WgslBinding){.name = "params",
                      .space = WGSL_UNIFORM,
                      .size = 80,
                      .type = wgsl_types_struct(types, "ParamsStruct", fields, COUNT_OF(fields), true)};
    bindings[1] = (WgslBinding){.name = "out",
                                .space = WGSL_STORAGE_READ_WRITE,
                                .size = sizeof(int32_t[OUT_WORDS]),
                                .type = find(shader, "array<i32>")};
    bindings[2] = (WgslBinding){
        .name = "input", .space = WGSL_STORAGE_READ, .size = 256, .type = find(shader, "array<f32>")};
    bindings[3] = (WgslBinding){
        .name = "bodies", .space = WGSL_STORAGE_READ_WRITE, .size = 128, .type = find(shader, "array<Body>")};
    bindings[4] = (WgslBinding){.name = "Spheres",
                                .space = WGSL_STORAGE_READ_WRITE,
                                .size = 128,
                                .type = find(shader, "array<f32>"),
                                .shape = WGSL_SHAPE_SPHERE};
    for (uint32_t i = 0; i < COUNT_OF(shader->bindings); i++) {
        bindings[i].binding = i;
        bindings[i].resource = bindings[i].name;
    }
    return 0;
}

int shader_tear_down(void **state) {
    heap_release(&((Shader *)*state)->heap);
    free(*state);
    return 0;
}

static const Source *load(void *context, const char *name, Span wanted_at, bool optional) {
    Shader *shader = context;
    for (const char *const *file = shader->files; file && *file; file += 2) {
        if (!strcmp(*file, name)) {
            return source_create(&shader->arena, name, file[1], strlen(file[1]), &shader->diags);
        }
    }
    if (!optional) {
        diag_error(&shader->diags, wanted_at, "no file `%s`", name);
    }
    return NULL;
}

const char *shader_translate(Shader *shader, const char *text) {
    shader->diags = (Diags){.arena = &shader->arena};
    shader->program = wgsl_translate(&shader->arena, shader_source(shader, text), &shader->interface,
                                     &shader->options, &(SourceLoader){load, shader}, &shader->diags);
    Text report = {.arena = &shader->arena};
    for (size_t i = 0; i < shader->diags.list.count; i++) {
        diag_format(&shader->diags.list.items[i], &report);
    }
    return text_string(&report);
}

const char *shader_with_main(Shader *shader, const char *declarations, const char *body) {
    return arena_format(&shader->arena,
                        "%s fn main(@builtin(global_invocation_id) id: vec3u, "
                        "@builtin(local_invocation_index) lane: u32) {\n%s\n}",
                        declarations, body);
}

char *shader_read(Shader *shader, const char *name) {
    enum { MOST_BYTES = 1 << 13 };
    char *text = arena_alloc(&shader->arena, MOST_BYTES + 1, 1);
    FILE *file =
        fopen(arena_format(&shader->arena, "%s/tests/wgsl/programs/%s.wgsl", ORRERY_ROOT, name), "rb");
    assert_non_null(file);
    assert_uint_in_range(fread(text, 1, MOST_BYTES, file), 1, MOST_BYTES - 1);
    fclose(file);
    return text;
}
