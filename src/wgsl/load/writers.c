// Supplies `write_X(index, ...)`, which fills in one shape of the drawn buffer X.
#include "wgsl/load/load.h"

enum { MOST_FLOATS = 13 };

static const struct {
    const char *parameters;
    const char *floats; // in the order of the layout
} shapes[] = {
    [WGSL_SHAPE_SPHERE] = {"center: vec3f, radius: f32, color: vec4f",
                           "center.x center.y center.z radius color.r color.g color.b color.a"},
    [WGSL_SHAPE_SEGMENT] =
        {"base: vec3f, vector: vec3f, radius: f32, color: vec4f",
         "base.x base.y base.z vector.x vector.y vector.z radius 0.0 color.r color.g color.b color.a"},
    [WGSL_SHAPE_POINT] = {"position: vec3f, color: vec4f",
                          "position.x position.y position.z 0.0 color.r color.g color.b color.a"},
    [WGSL_SHAPE_TRIANGLE] = {"a: vec3f, b: vec3f, c: vec3f, color: vec4f",
                             "a.x a.y a.z b.x b.y b.z c.x c.y c.z color.r color.g color.b color.a"},
    [WGSL_SHAPE_VERTEX] = {"position: vec3f, color: vec4f",
                           "position.x position.y position.z color.r color.g color.b color.a"},
    [WGSL_SHAPE_VERTEX_NORMAL] =
        {"position: vec3f, color: vec4f, normal: vec3f",
         "position.x position.y position.z color.r color.g color.b color.a normal.x normal.y normal.z"},
};

// Floats to an element of the variable's array, going by its spelling, as types are not yet known. 0 for
// other views.
static unsigned floats_per_element(const Node *variable) {
    const Node *type = variable->kid[KID_TYPE];
    const Node *element = type && type->name && same(type->text, "array") ? type->kid[1] : NULL;
    const char *name = element && element->name ? element->text : "";
    return same(name, "f32") ? 1 : wgsl_among(name, "vec4 vec4f") ? 4 : 0;
}

static void write_body(Text *text, const char *buffer, const char *floats, unsigned width, uint64_t bytes) {
    const char *parts[MOST_FLOATS];
    unsigned count = 0;
    do {
        size_t length = strcspn(floats, " ");
        parts[count++] = arena_copy(text->arena, floats, length);
        floats += length;
    } while (*floats++);
    // Past the end, a write would land on the last shape instead.
    if (bytes) {
        text_addf(text, "if index >= %uu { return; }", (unsigned)(bytes / 4 / count));
    }
    for (unsigned i = 0; i < count; i++) {
        if (width == 1) {
            text_addf(text, "%s[index * %uu + %uu] = %s;", buffer, count, i, parts[i]);
        } else if (count % 4) {
            text_addf(text, "%s[(index * %uu + %uu) / 4u][(index * %uu + %uu) %% 4u] = %s;", buffer, count, i,
                      count, i, parts[i]);
        } else if (i % 4 == 3) {
            text_addf(text, "%s[index * %uu + %uu] = vec4f(%s, %s, %s, %s);", buffer, count / 4, i / 4,
                      parts[i - 3], parts[i - 2], parts[i - 1], parts[i]);
        }
    }
}

// A second function of the same name takes the colour as a vec3f.
static void write_without_alpha(Text *text, const char *name, const char *parameters) {
    int before = (int)(strstr(parameters, "vec4f") - parameters);
    text_addf(text, "fn %s(index: u32, %.*svec3f%s) { %s(index", name, before, parameters,
              parameters + before + strlen("vec4f"), name);
    for (const char *parameter = parameters; parameter; parameter = strchr(parameter, ',')) {
        parameter += strspn(parameter, ", ");
        text_addf(text, starts_with(parameter, "color") ? ", vec4f(%.*s, 1.0)" : ", %.*s",
                  (int)strcspn(parameter, ":"), parameter);
    }
    text_add(text, "); }");
}

Node *wgsl_supply_writer(Module *module, Name *name, const WgslBinding *binding, Node *variable, Span at) {
    const char *buffer = wgsl_fresh_name(module, "drawn");
    wgsl_name(module, buffer, strlen(buffer))->global[UNIT_LIBRARY] = variable;
    Text text = {.arena = module->arena};
    text_addf(&text, "fn %s(index: u32, %s) {", name->text, shapes[binding->shape].parameters);
    unsigned width = floats_per_element(variable);
    if (width) {
        write_body(&text, buffer, shapes[binding->shape].floats, width, binding->size);
    } else {
        diag_error(module->diags, at, "`%s` needs `%s` to be an `array<f32>` or `array<vec4f>`", name->text,
                   variable->name->text);
        diag_mend(module->diags, "declare it as one, or assign to its elements yourself");
    }
    text_add(&text, "}");
    write_without_alpha(&text, name->text, shapes[binding->shape].parameters);
    return wgsl_parse_generated(module, text_string(&text), UNIT_LIBRARY, at);
}

const char *wgsl_writer_parameters(WgslShape shape) {
    return shapes[shape].parameters;
}
