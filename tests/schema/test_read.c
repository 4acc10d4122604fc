// What valid schemas mean. Sizes and offsets are worked out by hand from the WGSL specification.
#include "fixture.h"

static const SchemaResource *resource(const Schema *schema, const char *name) {
    const SchemaResource *found = schema_find_resource(schema, name, (Span){0}, NULL);
    assert_non_null(found);
    return found;
}

static const SchemaParameter *parameter(const Schema *schema, const char *name) {
    return schema_find_parameter(schema, name, (Span){0}, NULL);
}

static void buffers_follow_the_layout_rules(void **state) {
    const Schema *schema = fixture_read(
        *state, "const schema = { structs: `struct Body { at: vec3f, mass: f32, id: u32 }`, resources: {\n"
                "  One: { type: 'storage', format: 'Body', count: 1 },\n"
                "  Bare: { type: 'storage', format: 'f16' },\n"
                "  Many: { type: 'storage', format: 'vec3<f32>', count: 10, history: 2 },\n"
                "  Open: { type: 'storage', format: 'array<u32>', count: 1 },\n"
                "  Cube: { type: 'storage', format: 'array<f32, 9>', width: 4, height: 3, depth: 2, data: "
                "'in/a.npy' },\n"
                "  Huge: { type: 'storage', format: 'vec4f', count: 2 ** 32 },\n"
                "  Image: { type: 'texture', format: 'rgba16float', width: 5, height: 3 },\n"
                "  Back: { type: 'readback', format: 'Body', count: 3 } } };");
    assert_string_equal(resource(schema, "One")->type->name, "Body");
    assert_int_equal(resource(schema, "One")->size, 32);
    assert_int_equal(resource(schema, "Bare")->size, 4);
    assert_int_equal(resource(schema, "Many")->size, 160);
    assert_int_equal(resource(schema, "Many")->history, 2);
    assert_string_equal(resource(schema, "Open")->type->name, "array<u32, 1>");
    assert_int_equal(resource(schema, "Cube")->size, 24 * 36);
    assert_string_equal(resource(schema, "Cube")->data, "in/a.npy");
    assert_true(resource(schema, "Huge")->size == (uint64_t)1 << 36);
    assert_int_equal(resource(schema, "Image")->size, 120);
    assert_int_equal(resource(schema, "Camera")->type->size, sizeof(CameraUniform));
    assert_int_equal(resource(schema, "Camera")->type->members[4].offset, offsetof(CameraUniform, eye));

    SchemaField field;
    assert_true(schema_find_field(schema, "Back[2].at.z", &field, (Span){0}, NULL));
    assert_int_equal(field.offset, 72);
    assert_int_equal(field.type->kind, WGSL_F32);
    static const char *const wrong[] = {"Back[3]",  "Back[", "Back[-1]", "Back.at",      "Back[0].at.w",
                                        "Back[0].", "One",   "",         "Back[0].id[0]"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(schema_find_field(schema, wrong[i], &field, (Span){0}, &((Fixture *)*state)->diags));
    }
}

static void uniforms_take_their_types_from_their_values(void **state) {
    const Schema *schema = fixture_read(
        *state,
        "const state = { on: true, count: 3, wind: [1, 2, 3], cell: [1, -1], weights: [1, 2, 3, 4, 5],\n"
        "  lamps: [{ at: [0, 0], power: 1 }, { power: 2, at: [1, 1] }], sun: { rays: 2 }, turn: [[1, 0], [0, "
        "1]] };\n"
        "const schema = { resources: { Params: { type: 'uniform', obj: state,\n"
        "  types: { count: 'u32', cell: 'i32', sun: { rays: 'u32' }, turn: 'mat2x2f' } } } };");
    static const struct {
        const char *type;
        uint64_t offset;
    } members[] = {{"f32", 0},
                   {"u32", 4},
                   {"vec3<f32>", 16},
                   {"vec2<i32>", 32},
                   {"array<f32, 5>", 48},
                   {"array<ParamsStruct_lamps, 2>", 128},
                   {"ParamsStruct_sun", 160},
                   {"mat2x2<f32>", 176}};
    const WgslType *type = resource(schema, "Params")->type;
    assert_string_equal(type->name, "ParamsStruct");
    assert_int_equal(type->count, COUNT_OF(members));
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        assert_string_equal(type->members[i].type->name, members[i].type);
        assert_int_equal(type->members[i].offset, members[i].offset);
    }
    assert_int_equal(type->members[6].type->members[0].type->kind, WGSL_U32);
}

static void bindings_are_numbered_within_their_groups(void **state) {
    const Schema *schema =
        fixture_read(*state, "const N = 100, Far = Infinity; const schema = { resources: {\n"
                             "  A: { type: 'storage', format: 'f32', count: N, history: 2 }, B: { type: "
                             "'storage', format: 'u32' },\n"
                             "  T: { type: 'texture', format: 'r32uint', width: 2, height: 2, depth: 2, "
                             "history: 1 }, S: { type: 'sampler' } },\n"
                             "  shaders: [{ id: 'step', threads: [N, 70000], bindings: [\n"
                             "    { resource: 'A', binding: 7, access: 'write' }, { resource: 'B', group: 1 "
                             "}, { resource: 'A', age: 1 },\n"
                             "    { resource: 'A', age: 2, group: 1 }, { resource: 'T', access: 'write' }, { "
                             "resource: 'T', age: 1 },\n"
                             "    { resource: 'S', varName: 'smoothly' }, { resource: 'Camera' }] }] };");
    static const char *const expected[] = {"0 7 A array<f32>",
                                           "1 0 B u32",
                                           "0 1 ABefore array<f32>",
                                           "1 1 ABefore2 array<f32>",
                                           "0 2 T texture_storage_3d<r32uint, write>",
                                           "0 3 TBefore texture_3d<u32>",
                                           "0 4 smoothly sampler",
                                           "0 5 Camera CameraStruct"};
    const SchemaShader *shader = &schema->shaders.items[0];
    assert_int_equal(shader->interface.binding_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const WgslBinding *binding = &shader->interface.bindings[i];
        assert_string_equal(arena_format(&((Fixture *)*state)->arena, "%u %u %s %s", binding->group,
                                         binding->binding, binding->name, binding->type->name),
                            expected[i]);
    }
    assert_int_equal(shader->bindings[0].access, ACCESS_READ_WRITE);
    assert_true(shader->counts_threads && resource(schema, "S")->linear);
    assert_memory_equal(shader->workgroup_count, ((uint32_t[]){100, 70000, 1}), 12);
    assert_memory_equal(shader->interface.workgroup_size, ((uint32_t[]){8, 8, 1}), 12);
    assert_int_equal(shader->interface.constant_count, 1);
}

static void drawn_buffers_count_their_shapes(void **state) {
    const Schema *schema = fixture_read(
        *state,
        "const GRID_WIDTH = 8, GRID_HEIGHT = 2, InitialCameraDistance = 7;\n"
        "const grid = { type: 'storage', format: 'f32', topology: 'triangle-list', shadingModel: "
        "'scalar-grid', canvasId: 'flat' };\n"
        "const schema = { structs: 'struct Rod { a: vec4f, b: vec4f, c: vec4f }', background: '#ff8000', "
        "axes: ['Time'],\n"
        "  canvases: [{ id: 'flat', width: 300, height: 200 }], resources: {\n"
        "  Balls: { type: 'storage', format: 'vec4<f32>', count: 10, meshRef: 'Ball' }, Ball: { type: "
        "'mesh', shape: 'sphere', division: 3 },\n"
        "  Rods: { type: 'storage', format: 'Rod', count: 3, topology: 'line-list' },\n"
        "  Named: { ...grid, count: 16 }, Square: { ...grid, count: 25, colorMap: 'turbo', colorBar: 'Heat' "
        "},\n"
        "  Given: { ...grid, width: 1, height: 16 } } };");
    assert_int_equal(resource(schema, "Balls")->layer.kind, LAYER_SPHERES);
    assert_int_equal(resource(schema, "Balls")->layer.count, 5);
    assert_int_equal(resource(schema, "Balls")->layer.division, 3);
    assert_int_equal(resource(schema, "Rods")->layer.kind, LAYER_LINES);
    assert_int_equal(resource(schema, "Rods")->layer.count, 3);
    assert_int_equal(resource(schema, "Named")->width, 8);
    assert_int_equal(resource(schema, "Given")->height, 16);
    const SchemaResource *square = resource(schema, "Square");
    assert_true(square->width == 5 && square->height == 5 && square->layer.canvas == 1 &&
                square->layer.has_color_bar);
    assert_int_equal(square->layer.color_map, COLOR_MAP_TURBO);
    const SchemaCanvas *canvases = schema->canvases.items;
    assert_true(canvases[0].has_axes && !canvases[1].has_axes && !canvases[0].axis_names[1]);
    assert_string_equal(canvases[0].axis_names[0], "Time");
    assert_true(canvases[0].antialias && !canvases[1].antialias);
    assert_true(canvases[0].initial_distance == 7 && canvases[1].initial_distance == 0);
    assert_true(canvases[0].width == 1280 && canvases[1].height == 200);
    assert_near(canvases[0].background[1], 128.0 / 255, 1e-7);
}

static void render_shaders_have_defaults_that_suit_them(void **state) {
    Fixture *fixture = *state;
    const Schema *schema = fixture_read(
        fixture,
        "const schema = { post: { bloom: 0.5, toneMap: 'reinhard' }, camera: { target: [1, 2, 3] },\n"
        "  resources: { I: { type: 'storage', format: 'u32', count: 6 } }, shaders: [{ id: 'sky', type: "
        "'render' },\n"
        "  { id: 'skin', type: 'render', indices: 'I', blend: 'add', cull: true, topology: 'line-strip' },\n"
        "  { id: 'some', workgroupCount: 'I' }] };");
    const SchemaShader *shaders = schema->shaders.items;
    assert_true(shaders[0].interface.is_full_screen && shaders[0].depth == GPU_DEPTH_IGNORE);
    assert_true(!shaders[1].interface.is_full_screen && shaders[1].depth == GPU_DEPTH_WRITE);
    assert_true(shaders[1].blend == GPU_BLEND_ADD && shaders[1].topology == GPU_LINE_STRIP);
    assert_true(shaders[2].indirect == shaders[1].indices && !shaders[2].has_workgroup_count);

    size_t used = fixture->heap.used;
    RenderSettings render;
    PostSettings post;
    CameraSettings camera;
    for (int frame = 0; frame < 1000; frame++) {
        assert_true(settings_read_render(fixture->vm, shaders[1].object, &render, &fixture->diags));
        assert_true(settings_read_post(fixture->vm, schema->canvases.items[0].post, &post, &fixture->diags));
        assert_true(
            settings_read_camera(fixture->vm, schema->canvases.items[0].camera, &camera, &fixture->diags));
    }
    assert_int_equal(fixture->heap.used, used);
    assert_true(render.visible && render.cull == GPU_CULL_BACK && render.vertex_count == -1);
    assert_true(post.bloom == 0.5 && post.exposure == 1 && post.tone_map == TONE_MAP_REINHARD);
    assert_true(camera.target[2] == 3 && camera.pitch == 30 && camera.fov == 45);
}

static void parameters_answer_to_each_of_their_names(void **state) {
    const Schema *schema = fixture_read(
        *state,
        "const state = { speed: 1, size: 2, h: 1 }, air = { size: 3, drag: 4, k: 1 }, view = { yaw: 5 }, "
        "Params = { k: 2, note: 'x' };\n"
        "const slider = { type: 'range', min: 0, max: 9 };\n"
        "const schema = { clock: { speed: 2 }, camera: view, post: { bloom: 1 }, canvases: [{ id: 'side', "
        "post: { bloom: 2 } }],\n"
        "  resources: { Params: { type: 'uniform', obj: state }, Air: { type: 'uniform', obj: air }, Wind: { "
        "type: 'uniform', obj: air },\n"
        "    Dots: { type: 'storage', format: 'f32', count: 8, topology: 'point-list', visible: true } },\n"
        "  uis: [{ ...slider, obj: air, name: 'size' }, { ...slider, obj: Params, name: 'k' }, { ...slider, "
        "obj: { z: 1 }, name: 'z' }] };");
    for (size_t i = 0; i < schema->parameters.count; i++) {
        const SchemaParameter *each = &schema->parameters.items[i];
        assert_ptr_equal(
            parameter(schema, arena_format(&((Fixture *)*state)->arena, "%s.%s", each->owner, each->key)),
            each);
    }
    static const char *const same[][2] = {{"speed", "Params.speed"},  {"state.h", "Params.h"},
                                          {"size", "Air.size"},       {"Wind.drag", "air.drag"},
                                          {"camera.yaw", "view.yaw"}, {"k", "Params2.k"},
                                          {"visible", "Dots.visible"}};
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_non_null(parameter(schema, same[i][0]));
        assert_ptr_equal(parameter(schema, same[i][0]), parameter(schema, same[i][1]));
    }
    assert_true(parameter(schema, "clock.speed") && parameter(schema, "post.bloom") &&
                parameter(schema, "side.post.bloom"));
    assert_true(!parameter(schema, "bloom") && !parameter(schema, "note") &&
                !parameter(schema, "Dots.count"));
}

static void controls_actions_and_presets(void **state) {
    const Schema *schema = fixture_read(
        *state, "const state = { g: 1, mode: 0, on: true, sun: { x: 1, y: [2, 3] } };\n"
                "const schema = { resources: { Params: { type: 'uniform', obj: state }, R: { type: "
                "'readback', format: 'vec2f', count: 4 } },\n"
                "  actions: { kick: () => {} }, presets: { Dusk: { on: false, 'Params.sun': { y: [5, 6], x: "
                "4 } } }, uis: [\n"
                "  { type: 'range', obj: state, name: 'g', min: 0, max: 2, step: 0.25, reset: false, folder: "
                "'Forces' },\n"
                "  { type: 'select', obj: state, name: 'mode', options: [{ value: 0, text: 'Off' }, { value: "
                "2 }] },\n"
                "  { type: 'checkbox', obj: state, name: 'on', onChange: () => {} },\n"
                "  { type: 'button', action: 'kick' }, { type: 'button', label: 'Stir', action: () => {} }, "
                "{ type: 'button', action: 'reset' },\n"
                "  { type: 'label', obj: state, resource: 'R', name: '[3].y', notation: 'scientific' }] };");
    const SchemaControl *controls = schema->controls.items;
    assert_string_equal(controls[0].label, "g");
    assert_true(controls[0].decimals == 2 && !controls[0].rewinds &&
                controls[0].parameter->control == &controls[0]);
    assert_true(controls[1].rewinds && controls[1].option_count == 2);
    assert_string_equal(controls[1].options[1].text, "2");
    assert_true(controls[2].on_change && !controls[2].rewinds);
    assert_true(controls[3].action->function && !controls[5].action->function);
    assert_ptr_equal(controls[4].action, schema_find_action(schema, "Stir", (Span){0}, NULL));
    assert_int_equal(controls[6].field.offset, 28);
    const SchemaPreset *preset = schema_find_preset(schema, "Dusk", (Span){0}, NULL);
    assert_true(preset->values.count == 2 && preset->values.items[0].numbers[0] == 0);
    assert_memory_equal(preset->values.items[1].numbers, ((double[]){4, 5, 6}), 3 * sizeof(double));
}

static size_t memory_for(Fixture *fixture, int count) {
    Arena arena = {.heap = &(Heap){0}};
    const Schema *schema = fixture_read(
        fixture,
        arena_format(&arena,
                     "const resources = {}, shaders = [];\n"
                     "for (const i of range(%d)) {\n"
                     "  resources['R' + i] = i %% 2 ? { type: 'uniform', obj: { x: i } } : { type: "
                     "'storage', format: 'f32', count: 8 };\n"
                     "  shaders.push({ id: 's' + i, threads: 1, bindings: [{ resource: 'R' + i }] });\n"
                     "}\nconst schema = { resources, shaders };",
                     count));
    assert_int_equal(schema->shaders.count, count);
    arena_release(&arena);
    return fixture->heap.used;
}

static void memory_grows_with_the_schema(void **state) {
    size_t quarter = memory_for(*state, 1024);
    assert_true(memory_for(*state, 4096) < 5 * quarter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(buffers_follow_the_layout_rules),
        FIXTURE_TEST(uniforms_take_their_types_from_their_values),
        FIXTURE_TEST(bindings_are_numbered_within_their_groups),
        FIXTURE_TEST(drawn_buffers_count_their_shapes),
        FIXTURE_TEST(render_shaders_have_defaults_that_suit_them),
        FIXTURE_TEST(parameters_answer_to_each_of_their_names),
        FIXTURE_TEST(controls_actions_and_presets),
        FIXTURE_TEST(memory_grows_with_the_schema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
