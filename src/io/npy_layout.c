#include "io/npy_layout.h"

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

static ArrayRun describe(Describer *describer, const ArrayShape *shape);

static ArrayRun describe_struct(Describer *describer, const WgslType *type) {
    ArrayRun *parts = ARENA_ARRAY(describer->arena, ArrayRun, type->count);
    size_t count = 0;
    text_add(&describer->descr, "[");
    for (size_t i = 0; i < type->count && ++describer->field_count <= ARRAY_MAX_FIELDS; i++) {
        const WgslMember *member = &type->members[i];
        ArrayShape shape = array_of_type(member->type);
        text_addf(&describer->descr, "('%s',", member->name);
        ArrayRun part = describe(describer, &shape);
        text_addf(&describer->descr, "%s%s),", shape.rank ? "," : "",
                  shape.rank ? array_spell_axes(describer->arena, shape.axes, shape.rank) : "");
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

static ArrayRun describe(Describer *describer, const ArrayShape *shape) {
    ArrayRun run = plain_bytes(array_scalar_size(shape->item));
    if (shape->item && shape->item->kind == WGSL_STRUCT) {
        run = describe_struct(describer, shape->item);
    } else {
        text_addf(&describer->descr, "'%c%c%" PRIu64 "'", shape->item ? '<' : '|',
                  array_scalar_letter(shape->item), run.size);
    }
    for (size_t i = shape->rank; i-- > 0;) {
        run = repeated(describer->arena, run, shape->axes[i].count, shape->axes[i].stride);
    }
    return run;
}

bool array_layout(Arena *arena, const SchemaResource *resource, ArrayLayout *layout, Diags *diags) {
    Describer describer = {.arena = arena, .descr = {.arena = arena}};
    ArrayShape shape = array_of_resource(resource);
    layout->run = describe(&describer, &shape);
    layout->descr = text_string(&describer.descr);
    layout->shape = array_spell_axes(arena, shape.axes, shape.rank);
    return describer.field_count <= ARRAY_MAX_FIELDS ||
           diag_error(diags, resource->at, "`%s` has more fields than the limit of %d for a .npy file",
                      resource->name, ARRAY_MAX_FIELDS);
}
