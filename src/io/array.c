#include "io/array.h"

#include <inttypes.h>

typedef struct Describer {
    Arena *arena;
    Text descr;
    size_t field_count;
} Describer;

static ArrayRun plain_bytes(uint64_t size) {
    return (ArrayRun){.count = 1, .size = size};
}

static bool is_plain(ArrayRun run) {
    return !run.parts && run.count == 1;
}

static ArrayRun repeated(Arena *arena, ArrayRun item, uint64_t count, uint64_t stride) {
    if (is_plain(item) && item.size == stride) {
        return plain_bytes(count * stride);
    }
    if (item.count != 1) {
        ArrayRun *inner = ARENA_NEW(arena, ArrayRun);
        *inner = item;
        item = (ArrayRun){.parts = inner, .part_count = 1};
    }
    item.count = count;
    item.stride = stride;
    return item;
}

static ArrayRun describe(Describer *describer, const WgslType *type, Text *shape);

static ArrayRun describe_struct(Describer *describer, const WgslType *type) {
    ArrayRun *parts = ARENA_ARRAY(describer->arena, ArrayRun, type->count);
    size_t count = 0;
    text_add(&describer->descr, "[");
    for (size_t i = 0; i < type->count && ++describer->field_count <= ARRAY_MAX_FIELDS; i++) {
        const WgslMember *member = &type->members[i];
        Text shape = {.arena = describer->arena};
        text_addf(&describer->descr, "('%s',", member->name);
        ArrayRun part = describe(describer, member->type, &shape);
        text_addf(&describer->descr, "%s%s%s),", shape.length ? ",(" : "", text_string(&shape),
                  shape.length ? ")" : "");
        part.offset = member->offset;
        ArrayRun *last = count ? &parts[count - 1] : NULL;
        if (last && is_plain(*last) && is_plain(part) && last->offset + last->size == part.offset) {
            last->size += part.size;
        } else {
            parts[count++] = part;
        }
    }
    text_add(&describer->descr, "]");
    return count == 1 ? parts[0] : (ArrayRun){.count = 1, .parts = parts, .part_count = count};
}

// Vectors, matrices and arrays each add an axis to `shape`; what they are made of goes into the descr.
static ArrayRun describe(Describer *describer, const WgslType *type, Text *shape) {
    if (type->kind == WGSL_STRUCT) {
        return describe_struct(describer, type);
    }
    if (type->kind == WGSL_ATOMIC) {
        return describe(describer, type->element, shape);
    }
    if (type->element) {
        text_addf(shape, "%" PRIu64 ",", type->count);
        return repeated(describer->arena, describe(describer, type->element, shape), type->count,
                        type->stride);
    }
    text_addf(&describer->descr, "'<%c%" PRIu64 "'",
              type->kind == WGSL_I32   ? 'i'
              : type->kind == WGSL_U32 ? 'u'
                                       : 'f',
              type->size);
    return plain_bytes(type->size);
}

static ArrayRun describe_texel(Describer *describer, GpuFormat format, Text *shape) {
    static const char *const descrs[] = {[GPU_UNORM8] = "'|u1'",
                                         [GPU_FLOAT16] = "'<f2'",
                                         [GPU_FLOAT32] = "'<f4'",
                                         [GPU_UINT32] = "'<u4'",
                                         [GPU_SINT32] = "'<i4'"};
    const GpuFormatInfo *info = gpu_format_info(format);
    text_add(&describer->descr, descrs[info->type]);
    if (info->channels > 1) {
        text_addf(shape, "%u,", info->channels);
    }
    return plain_bytes(info->texel_bytes);
}

bool array_layout(Arena *arena, const SchemaResource *resource, ArrayLayout *layout, Diags *diags) {
    Describer describer = {.arena = arena, .descr = {.arena = arena}};
    Text shape = {.arena = arena};
    const WgslType *type = resource->type;
    uint64_t cells = (uint64_t)resource->width * resource->height * (resource->depth ? resource->depth : 1);
    bool is_texture = resource->kind == RESOURCE_TEXTURE;
    if (is_texture || (type->kind == WGSL_ARRAY && type->count == cells)) {
        if (resource->depth) {
            text_addf(&shape, "%u,", resource->depth);
        }
        text_addf(&shape, "%u,%u,", resource->height, resource->width);
        ArrayRun cell = is_texture ? describe_texel(&describer, resource->format, &shape)
                                   : describe(&describer, type->element, &shape);
        layout->run = repeated(arena, cell, cells, is_texture ? cell.size : type->stride);
    } else {
        layout->run = describe(&describer, type, &shape);
    }
    layout->descr = text_string(&describer.descr);
    layout->shape = arena_format(arena, "(%s)", text_string(&shape));
    return describer.field_count <= ARRAY_MAX_FIELDS ||
           diag_error(diags, resource->at, "`%s` has more fields than the limit of %d for a .npy file",
                      resource->name, ARRAY_MAX_FIELDS);
}
