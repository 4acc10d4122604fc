#include "data/array.h"

#include "wgsl/layout.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

_Static_assert(ARRAY_MAX_AXES > WGSL_MAX_TYPE_DEPTH + 4, "every type's axes fit");

static void add_type(ArrayShape *shape, const WgslType *type) {
    for (; type->kind != WGSL_STRUCT && type->element; type = type->element) {
        if (type->kind != WGSL_ATOMIC) {
            shape->axes[shape->rank++] = (Axis){type->count, type->stride};
        }
    }
    shape->item = type;
}

ArrayShape array_of_type(const WgslType *type) {
    ArrayShape shape = {0};
    add_type(&shape, type);
    return shape;
}

static ArrayShape grid_of(const SchemaResource *resource, uint64_t cell_bytes) {
    ArrayShape shape = {0};
    uint64_t row_bytes = cell_bytes * resource->width;
    if (resource->depth) {
        shape.axes[shape.rank++] = (Axis){resource->depth, row_bytes * resource->height};
    }
    shape.axes[shape.rank++] = (Axis){resource->height, row_bytes};
    shape.axes[shape.rank++] = (Axis){resource->width, cell_bytes};
    shape.grid_rank = shape.rank;
    return shape;
}

static ArrayShape array_of_texture(const SchemaResource *texture) {
    static const WgslKind kinds[] = {
        [GPU_FLOAT16] = WGSL_F16, [GPU_FLOAT32] = WGSL_F32, [GPU_UINT32] = WGSL_U32, [GPU_SINT32] = WGSL_I32};
    const GpuFormatInfo *format = gpu_format_info(texture->format);
    ArrayShape shape = grid_of(texture, format->texel_bytes);
    shape.item = format->type == GPU_UNORM8 ? NULL : wgsl_scalar(kinds[format->type]);
    if (format->channels > 1) {
        shape.axes[shape.rank++] = (Axis){format->channels, array_scalar_size(shape.item)};
    }
    return shape;
}

ArrayShape array_of_resource(const SchemaResource *resource) {
    if (resource->kind == RESOURCE_TEXTURE) {
        return array_of_texture(resource);
    }
    const WgslType *type = resource->type;
    uint64_t cells = (uint64_t)resource->width * resource->height * (resource->depth ? resource->depth : 1);
    if (type->kind != WGSL_ARRAY || type->count != cells) {
        return array_of_type(type);
    }
    ArrayShape shape = grid_of(resource, type->stride);
    add_type(&shape, type->element);
    return shape;
}

bool array_of_drawn(const SchemaResource *resource, ArrayShape *shape) {
    ArrayShape flat = array_of_resource(resource);
    uint64_t floats = layer_layout(resource->layer.kind)->floats;
    if (flat.rank != 1 || !wgsl_is(flat.item, WGSL_F32) || floats == 1 || flat.axes[0].count % floats) {
        return false;
    }
    *shape = (ArrayShape){
        .axes = {{flat.axes[0].count / floats, 4 * floats}, {floats, 4}}, .rank = 2, .item = flat.item};
    return true;
}

const char *array_spell_axes(Arena *arena, const Axis *axes, size_t rank) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < rank; i++) {
        text_addf(&text, "%s%" PRIu64, i ? ", " : "", axes[i].count);
    }
    return arena_format(arena, "(%s%s)", text_string(&text), rank == 1 ? "," : "");
}

char array_scalar_letter(const WgslType *scalar) {
    if (!scalar || scalar->kind == WGSL_U32) {
        return 'u';
    }
    return scalar->kind == WGSL_I32 ? 'i' : 'f';
}

size_t array_scalar_size(const WgslType *scalar) {
    return scalar ? (size_t)scalar->size : 1;
}

const char *array_scalar_name(const WgslType *scalar) {
    return scalar ? scalar->name : "a channel of 0 to 255";
}

bool array_store(const WgslType *scalar, void *bytes, double number) {
    if (!scalar) {
        bool fits = number >= 0 && number <= UINT8_MAX && number == trunc(number);
        *(uint8_t *)bytes = fits ? (uint8_t)number : 0;
        return fits;
    }
    if (wgsl_fit(scalar, number) == WGSL_TOO_LARGE) {
        return false;
    }
    if (scalar->kind == WGSL_F32) {
        memcpy(bytes, &(float){(float)number}, sizeof(float));
        return true;
    }
    return wgsl_store(scalar, bytes, number);
}
