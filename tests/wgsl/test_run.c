// Runs the programs of programs/, each of which starts with the values that it must leave in `out`.
#include "wgsl/shader.h"

#include "gpu/commands.h"
#include "gpu/owner.h"
#include "support/device.h"

#include <stdlib.h>
#include <string.h>

typedef struct Outcome {
    int32_t out[OUT_WORDS];
    WgslLog log;
} Outcome;

static GpuHandle keep(GpuOwner *owner, const Shader *shader, GpuHandle handle) {
    GpuProblem problem;
    if (gpu_status(owner->gpu, gpu_own(owner, handle), &problem) != GPU_READY) {
        fail_msg("%s\n%u:%u: %s", shader->program->code, problem.line, problem.column, problem.message);
    }
    return handle;
}

// Folded, it runs on a grid of another shape that has workgroups to spare.
static Outcome run(Shader *shader, const char *text, const uint32_t groups[3]) {
    enum { BUILTINS = 5, LOG, BUFFERS };
    static const struct {
        int32_t one;
        float half, gap[2], table[3][4];
        uint32_t last[4];
    } params = {1, 0.5F, {0}, {{10}, {20}, {30}}, {7}};
    assert_string_equal(shader_translate(shader, text), "");
    Gpu *gpu = test_gpu();
    GpuOwner owner = {.gpu = gpu, .arena = &shader->arena};
    GpuLayoutEntry layout[BUFFERS];
    GpuGroupEntry entries[BUFFERS];
    for (uint32_t i = 0; i < BUFFERS; i++) {
        bool is_uniform = i == 0 || i == BUILTINS;
        layout[i] = (GpuLayoutEntry){.binding = i,
                                     .stages = GPU_STAGE_COMPUTE,
                                     .kind = is_uniform ? GPU_BIND_UNIFORM
                                             : i == 2   ? GPU_BIND_STORAGE_READ
                                                        : GPU_BIND_STORAGE_READ_WRITE};
        uint64_t size = i < BUILTINS ? shader->bindings[i].size
                        : i == LOG   ? WGSL_LOG_BYTES
                                     : sizeof(WgslBuiltins);
        entries[i] = (GpuGroupEntry){
            .binding = i,
            .resource =
                keep(&owner, shader,
                     gpu_create_buffer(gpu, size, is_uniform ? GPU_BUFFER_UNIFORM : GPU_BUFFER_STORAGE))};
    }
    WgslBuiltins builtins = {.workgroups = {groups[0], groups[1], groups[2]}, .step = 77};
    gpu_write_buffer(gpu, entries[0].resource, 0, &params, sizeof params);
    gpu_write_buffer(gpu, entries[BUILTINS].resource, 0, &builtins, sizeof builtins);
    GpuPipelineDesc desc = {.shader = keep(&owner, shader, gpu_create_shader(gpu, shader->program->code)),
                            .layouts = {keep(&owner, shader, gpu_create_layout(gpu, layout, BUFFERS))},
                            .layout_count = 1,
                            .compute_entry = "main"};
    GpuCommands commands = {.gpu = gpu, .arena = &shader->arena};
    gpu_cmd_set_pipeline(&commands, keep(&owner, shader, gpu_create_pipeline(gpu, &desc)));
    gpu_cmd_set_group(&commands, 0,
                      keep(&owner, shader, gpu_create_group(gpu, desc.layouts[0], entries, BUFFERS)), NULL,
                      0);
    if (shader->options.sizing == WGSL_SIZE_FOLDED) {
        gpu_cmd_dispatch(&commands, 7, groups[0] * groups[1] * groups[2] / 14 + 1, 2);
    } else {
        gpu_cmd_dispatch(&commands, groups[0], groups[1], groups[2]);
    }
    gpu_cmd_submit(&commands);
    Outcome outcome;
    void *log = arena_alloc(&shader->arena, WGSL_LOG_BYTES, 1);
    test_read_buffer(gpu, entries[1].resource, outcome.out, sizeof outcome.out);
    test_read_buffer(gpu, entries[LOG].resource, log, WGSL_LOG_BYTES);
    outcome.log = wgsl_read_log(&shader->arena, shader->program, log);
    gpu_owner_release(&owner);
    return outcome;
}

// What differs from the program's first line; "" if nothing.
static const char *mistakes_of(Shader *shader, const char *name) {
    char *text = shader_read(shader, name);
    uint32_t groups[3] = {1, 1, 1};
    char *next = strstr(text, "// groups:");
    next = next ? strchr(next, ':') + 1 : NULL;
    for (size_t i = 0; next && i < 3 && *next == ' '; i++) {
        groups[i] = (uint32_t)strtol(next, &next, 10);
    }
    Outcome outcome = run(shader, text, groups);
    Text mistakes = {.arena = &shader->arena};
    next = strchr(text, ':') + 1;
    for (size_t i = 0; *next == ' '; i++) {
        long expected = strtol(next, &next, 10);
        if (outcome.out[i] != expected) {
            text_addf(&mistakes, "%s: out[%zu] is %d, not %ld. ", name, i, outcome.out[i], expected);
        }
    }
    return text_string(&mistakes);
}

// Once the dependency is mended, the second assertion fails, and the repair can go.
static void check_repair(Shader *shader, const char *name, WgslRepair repair, bool has_fault) {
    assert_string_equal(mistakes_of(shader, name), "");
    shader->options.skipped_repairs = repair;
    const char *unrepaired = mistakes_of(shader, name);
    if (has_fault) {
        assert_string_not_equal(unrepaired, "");
    }
}

static void signed_remainders_keep_the_dividends_sign(void **state) {
    check_repair(*state, "remainder", WGSL_REPAIR_REMAINDER,
                 strstr(orr_gpu_describe(test_gpu())->name, "NVIDIA"));
}

static void a_loop_that_counts_down_to_a_lane_takes_all_its_trips(void **state) {
    check_repair(*state, "loop_exit", WGSL_REPAIR_LOOP_EXIT, orr_gpu_describe(test_gpu())->is_cpu);
}

static void a_nan_differs_from_itself(void **state) {
    check_repair(*state, "not_equal", WGSL_REPAIR_NOT_EQUAL, true);
}

static void logic_short_circuits_from_left_to_right(void **state) {
    check_repair(*state, "short_circuit", WGSL_REPAIR_SHORT_CIRCUIT, true);
}

static void a_variable_in_a_loop_starts_at_zero(void **state) {
    check_repair(*state, "loop_variable", WGSL_REPAIR_LOOP_VARIABLE, true);
}

static void workgroup_memory_starts_at_zero(void **state) {
    check_repair(*state, "workgroup_zero", WGSL_REPAIR_WORKGROUP_ZERO, orr_gpu_describe(test_gpu())->is_cpu);
}

// The fault itself shows only on NVIDIA.
static void workgroup_booleans_are_stored_as_words(void **state) {
    Shader *shader = *state;
    assert_string_equal(mistakes_of(shader, "workgroup_bool"), "");
    assert_contains(shader->program->code, "even: array<u32, 4>");
}

// Once the dependency takes the program as it stands, the repair can go.
static void what_the_compiler_refuses_is_rewritten(void **state) {
    Shader *shader = *state;
    static const struct {
        const char *name;
        WgslRepair repair;
    } programs[] = {{"constants", WGSL_REPAIR_CONSTANT_LET},
                    {"statements", WGSL_REPAIR_FINAL_RETURN},
                    {"subgroups", WGSL_REPAIR_SUBGROUPS},
                    {"atomic_load", WGSL_REPAIR_ATOMIC_LOAD}};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        shader->options.skipped_repairs = programs[i].repair;
        assert_string_equal(shader_translate(shader, shader_read(shader, programs[i].name)), "");
        GpuHandle handle = gpu_create_shader(test_gpu(), shader->program->code);
        assert_int_equal(gpu_status(test_gpu(), handle, &(GpuProblem){0}), GPU_FAILED);
        gpu_release(test_gpu(), handle);
    }
}

static void unrolling_changes_no_result(void **state) {
    Shader *shader = *state;
    assert_string_equal(mistakes_of(shader, "unroll"), "");
    size_t loops = 0;
    for (const char *code = shader->program->code; (code = strstr(code, "for (")); code++) {
        loops++;
    }
    // Left: a counter that the body changes, `continue` in a switch, no trips, `j < i` and the loop round it.
    assert_int_equal(loops, 5);
    shader->options.skipped_repairs = WGSL_REPAIR_UNROLL;
    assert_string_equal(mistakes_of(shader, "unroll"), "");
}

// A driver takes seconds over thousands of copies of a body, and then runs them slowly.
static void nested_loops_do_not_multiply_their_copies(void **state) {
    Shader *shader = *state;
    static const char *const bodies[] = {
        "for (var i = 0; i < 64; i++) { tile[lane] = 1; for (var j = 0; j < 512; j++) { out[0] += tile[j]; } "
        "}",
        "for (var i = 0; i < 128; i++) { for (var j = 0; j < 512; j++) { out[0] += tile[i] * tile[j]; } }"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        assert_string_equal(
            shader_translate(shader,
                             shader_with_main(shader, "var<workgroup> tile: array<i32, 512>;", bodies[i])),
            "");
        size_t copies = 0;
        for (const char *code = shader->program->code; (code = strstr(code, "tile[j]")); code++) {
            copies++;
        }
        assert_uint_in_range(copies, 2, i ? 2048 : 32);
    }
}

static void programs_give_their_values_folded_or_not(void **state) {
    Shader *shader = *state;
    static const char *const names[] = {
        "language",   "pointers", "pointers_to_parts", "batch",     "supplied",    "folded", "constants",
        "statements", "aliases",  "hidden_names",      "subgroups", "atomic_load", "corners"};
    for (size_t i = 0; i < 2 * COUNT_OF(names); i++) {
        shader->options.sizing = i % 2 ? WGSL_SIZE_FOLDED : WGSL_SIZE_DECLARED;
        assert_string_equal(mistakes_of(shader, names[i / 2]), "");
    }
}

static void prints_give_line_values_and_invocation(void **state) {
    Shader *shader = *state;
    const char *text =
        shader_with_main(shader, "",
                         "if id.x == 2 && id.y == 1 {\n"
                         "print(\"v = {}, {}!\", vec3(0.1, -2, params.half), lane == 0);\nprint(-7, "
                         "4000000000u, vec2(true, false));\nassert(id.x == 2); assert(id.x < 1); }");
    WgslLog log = run(shader, text, (uint32_t[]){3, 2, 1}).log;
    assert_int_equal(log.lines.count, 3);
    assert_string_equal(log.lines.items[0].text, "assertion failed [invocation 2, 1]");
    assert_string_equal(log.lines.items[1].text, "v = (0.1, -2, 0.5), true! [invocation 2, 1]");
    assert_string_equal(log.lines.items[2].text, "-7 4000000000 (true, false) [invocation 2, 1]");
    assert_int_equal(span_position(log.lines.items[2].at).line, 4);
}

static void prints_never_crowd_out_an_assert(void **state) {
    Shader *shader = *state;
    const char *text = shader_with_main(shader, "", "print(id.x); assert(id.x != 4999, \"at {}\", id.x);");
    WgslLog log = run(shader, text, (uint32_t[]){5000, 1, 1}).log;
    assert_true(log.lines.items[0].is_failed_assert);
    assert_string_equal(log.lines.items[0].text, "assertion failed: at 4999 [invocation 4999]");
    assert_true(log.dropped > 0);
    assert_int_equal(log.lines.count + log.dropped, 5001);
}

static void a_full_screen_shader_with_textures_compiles(void **state) {
    Shader *shader = *state;
    static const char *const handles[][2] = {{"picture", "texture_2d<f32>"},
                                             {"linear", "sampler"},
                                             {"copy", "texture_storage_2d<r32float, write>"}};
    for (uint32_t i = 0; i < COUNT_OF(handles); i++) {
        shader->bindings[i] = (WgslBinding){
            .name = handles[i][0],
            .binding = i,
            .space = WGSL_TEXTURE_OR_SAMPLER,
            .type = wgsl_types_find(shader->interface.types, handles[i][1], (Span){0}, &shader->diags)};
    }
    shader->interface.is_render = shader->interface.is_full_screen = true;
    assert_string_equal(
        shader_translate(
            shader, "fn fs_main(in: FullScreen) -> @location(0) vec4f {\n"
                    "let color = textureSample(picture, linear, in.uv) * random();\n"
                    "textureStore(copy, vec2i(in.position.xy) % vec2i(textureDimensions(copy)), color);\n"
                    "print(color); return color; }"),
        "");
    assert_true(shader->program->uses[2].written && !shader->program->uses[0].written);
    GpuOwner owner = {.gpu = test_gpu(), .arena = &shader->arena};
    keep(&owner, shader, gpu_create_shader(owner.gpu, shader->program->code));
    gpu_owner_release(&owner);
}

static void the_compilers_errors_lead_back_to_the_author(void **state) {
    Shader *shader = *state;
    const char *text = shader_with_main(shader, "",
                                        "for (var i = 0; i < 3; i++) { out[i] = i % params.one; }\n  let é = "
                                        "5; if é < 2 { out[0] = vec2i(id.xy)[é]; }");
    shader->options.skipped_repairs = WGSL_REPAIR_CONSTANT_LET;
    assert_string_equal(shader_translate(shader, text), "");
    GpuHandle handle = gpu_create_shader(test_gpu(), shader->program->code);
    GpuProblem problem;
    assert_int_equal(gpu_status(test_gpu(), handle, &problem), GPU_FAILED);
    Position position = span_position(wgsl_origin(shader->program, problem.line, problem.column));
    assert_int_equal(position.line, 3);
    assert_uint_in_range(position.column, 34, 50);
    gpu_release(test_gpu(), handle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHADER_TEST(signed_remainders_keep_the_dividends_sign),
        SHADER_TEST(a_loop_that_counts_down_to_a_lane_takes_all_its_trips),
        SHADER_TEST(a_nan_differs_from_itself),
        SHADER_TEST(logic_short_circuits_from_left_to_right),
        SHADER_TEST(a_variable_in_a_loop_starts_at_zero),
        SHADER_TEST(workgroup_memory_starts_at_zero),
        SHADER_TEST(workgroup_booleans_are_stored_as_words),
        SHADER_TEST(what_the_compiler_refuses_is_rewritten),
        SHADER_TEST(unrolling_changes_no_result),
        SHADER_TEST(nested_loops_do_not_multiply_their_copies),
        SHADER_TEST(programs_give_their_values_folded_or_not),
        SHADER_TEST(prints_give_line_values_and_invocation),
        SHADER_TEST(prints_never_crowd_out_an_assert),
        SHADER_TEST(a_full_screen_shader_with_textures_compiles),
        SHADER_TEST(the_compilers_errors_lead_back_to_the_author),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
