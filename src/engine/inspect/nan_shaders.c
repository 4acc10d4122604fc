#include "engine/inspect/nan_shaders.h"

#include "data/array.h"
#include "engine/core/scalars.h"
#include "wgsl/layout.h"

#include <inttypes.h>

static const char scan_wgsl[] = {
#include "src/engine/inspect/nan_search.wgsl.inc"
};
static const char buffer_wgsl[] = {
#include "src/engine/inspect/nan_search_buffer.wgsl.inc"
};
static const char texture_wgsl[] = {
#include "src/engine/inspect/nan_search_texture.wgsl.inc"
};

// Adds statements that return the size of a float that starts `at` bytes into this type. Returns false,
// adding nothing, if it has none.
static bool add_float_search(Text *code, const WgslType *type) {
    if (wgsl_is_float(type)) {
        text_addf(code, "return select(0u, %" PRIu64 "u, at == 0u);\n", type->size);
        return true;
    }
    bool is_struct = type->kind == WGSL_STRUCT, has_floats = false;
    uint64_t parts = is_struct ? type->count : type->element != NULL;
    for (uint64_t i = 0; i < parts; i++) {
        size_t before = code->length;
        if (is_struct) {
            const WgslMember *member = &type->members[i];
            text_addf(code, "if (at >= %" PRIu64 "u && at < %" PRIu64 "u) {\nat -= %" PRIu64 "u;\n",
                      member->offset, member->offset + member->type->size, member->offset);
        } else {
            text_addf(code, "if (at < %" PRIu64 "u) {\nat %%= %" PRIu64 "u;\n", type->count * type->stride,
                      type->stride);
        }
        if (add_float_search(code, is_struct ? type->members[i].type : type->element)) {
            text_add(code, "}\n");
            has_floats = true;
        } else {
            code->length = before;
        }
    }
    text_add(code, has_floats ? "return 0u;\n" : "");
    return has_floats;
}

static bool add_buffer_code(Text *code, const WgslType *type) {
    text_addf(code, "%sfn float_at(byte: u32) -> u32 {\nvar at = byte;\n", buffer_wgsl);
    // Leaving the count out lets buffers of all lengths share a shader.
    if (type->kind == WGSL_ARRAY) {
        text_addf(code, "at %%= %" PRIu64 "u;\n", type->stride);
    }
    bool has_floats = add_float_search(code, type->kind == WGSL_ARRAY ? type->element : type);
    text_add(code, "}\n");
    return has_floats;
}

static bool add_texture_code(Text *code, const SchemaResource *texture) {
    const GpuFormatInfo *format = gpu_format_info(texture->format);
    text_addf(code,
              "%salias Texture = texture_%dd<f32>;\nconst CHANNELS = %uu;\n"
              "fn size() -> vec3u { return vec3u(textureDimensions(scanned)%s); }\n"
              "fn texel(at: vec3u) -> vec4f { return textureLoad(scanned, at%s, 0); }\n",
              texture_wgsl, texture->depth ? 3 : 2, format->channels, texture->depth ? "" : ", 1u",
              texture->depth ? "" : ".xy");
    return format->type == GPU_FLOAT16 || format->type == GPU_FLOAT32;
}

const char *nan_shader_code(Arena *arena, const SchemaResource *resource) {
    Text code = {.arena = arena};
    bool has_floats = resource->kind == RESOURCE_TEXTURE ? add_texture_code(&code, resource)
                                                         : add_buffer_code(&code, resource->type);
    text_add(&code, scan_wgsl);
    return has_floats ? text_string(&code) : NULL;
}

uint64_t nan_shader_item_count(const SchemaResource *resource) {
    return resource->size /
           (resource->kind == RESOURCE_TEXTURE ? gpu_format_info(resource->format)->texel_bytes : 4);
}

static void add_cell(Text *out, const SchemaResource *grid, uint64_t cell) {
    uint64_t row = cell / grid->width;
    text_addf(out, "x %" PRIu64 ", y %" PRIu64, cell % grid->width, row % grid->height);
    if (grid->depth) {
        text_addf(out, ", z %" PRIu64, row / grid->height);
    }
}

void nan_shader_name_find(Text *out, const SchemaResource *resource, uint32_t place) {
    if (resource->kind == RESOURCE_TEXTURE) {
        uint32_t channels = gpu_format_info(resource->format)->channels;
        text_addf(out, "`%s`, channel %c of the texel at ", resource->name, "rgba"[place % channels]);
        add_cell(out, resource, place / channels);
        return;
    }
    const WgslType *type = resource->type;
    uint64_t offset = 2 * (uint64_t)place;
    text_addf(out, "`%s", resource->name);
    scalar_path(out, type, offset);
    text_add(out, "`");
    if (array_of_resource(resource).grid_rank) {
        text_add(out, ", the cell at ");
        add_cell(out, resource, offset / type->stride);
    }
}
