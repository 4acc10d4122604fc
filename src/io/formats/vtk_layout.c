#include "io/formats/vtk_layout.h"

#include "wgsl/layout.h"

#include <inttypes.h>
#include <strings.h>

enum { MAX_ARRAYS = 1024, MAX_ITEM_BYTES = 256 << 10 };

static VtkArray *add_array(Arena *arena, VtkLayout *layout, const char *name, VtkRole role,
                           const WgslType *scalar, uint64_t first, size_t count) {
    VtkArray array = {.name = name, .role = role, .scalar = scalar, .padding = count == 2};
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(arena, array.columns, (Column){.offset = first + i * array_scalar_size(scalar)});
    }
    LIST_ADD(arena, layout->arrays, array);
    return &layout->arrays.items[layout->arrays.count - 1];
}

static void add_type(Arena *arena, VtkLayout *layout, const WgslType *type, const char *name,
                     uint64_t offset) {
    const WgslType *item = array_of_type(type).item;
    if (item->kind != WGSL_STRUCT) {
        VtkArray *array = add_array(arena, layout, name, VTK_POINT_DATA, item, 0, 0);
        columns_add(arena, type, "", offset, &array->columns);
        array->padding = type->kind == WGSL_VECTOR && type->count == 2;
    }
    for (uint64_t i = 0; item->kind == WGSL_STRUCT && i < type->count && layout->arrays.count <= MAX_ARRAYS;
         i++) {
        WgslMember part = wgsl_part(type, i);
        const char *dot = *name ? "." : "";
        add_type(arena, layout, part.type,
                 part.name ? arena_format(arena, "%s%s%s", name, dot, part.name)
                           : arena_format(arena, "%s[%" PRIu64 "]", name, i),
                 offset + part.offset);
    }
}

static bool add_vector_as_points(Arena *arena, VtkLayout *layout, const WgslType *type, uint64_t offset) {
    return type->kind == WGSL_VECTOR && wgsl_is_float(type->element) &&
           add_array(arena, layout, "Points", VTK_POINTS, type->element, offset, type->count == 2 ? 2 : 3);
}

static bool add_position(Arena *arena, VtkLayout *layout, const WgslType *type) {
    static const char *const names[] = {"position", "pos", "place", "centre", "center", "x", "p", "r"};
    for (size_t name = 0; type->kind == WGSL_STRUCT && name < COUNT_OF(names); name++) {
        for (const WgslMember *member = type->members; member < type->members + type->count; member++) {
            if (!strcasecmp(member->name, names[name]) &&
                add_vector_as_points(arena, layout, member->type, member->offset)) {
                return true;
            }
        }
    }
    Columns axes = {0};
    const WgslType *scalar = NULL;
    for (const char *axis = "xyz"; type->kind == WGSL_STRUCT && *axis; axis++) {
        const WgslMember *member = wgsl_member(type, (char[]){*axis, '\0'});
        if (!member || !wgsl_is_float(member->type) || (scalar && member->type != scalar)) {
            break;
        }
        scalar = member->type;
        LIST_ADD(arena, axes, (Column){.offset = member->offset});
    }
    if (axes.count >= 2) {
        add_array(arena, layout, "Points", VTK_POINTS, scalar, 0, axes.count)->columns = axes;
    }
    return axes.count >= 2 || add_vector_as_points(arena, layout, type, 0);
}

static void add_shapes(Arena *arena, VtkLayout *layout, const SchemaResource *resource) {
    typedef struct Field {
        const char *name;
        unsigned first, count; // in floats
    } Field;
    static const Field fields[][4] = {
        [LAYER_SPHERES] = {{"radius", 3, 1}, {"color", 4, 4}},
        [LAYER_TUBES] = {{"vector", 3, 3}, {"radius", 6, 1}, {"color", 8, 4}},
        [LAYER_POINTS] = {{"color", 4, 4}},
        [LAYER_LINES] = {{"vector", 3, 3}, {"color", 8, 4}},
        [LAYER_TRIANGLE_COLOR] = {{"color", 9, 4}},
        [LAYER_VERTEX_COLOR] = {{"color", 3, 4}},
        [LAYER_VERTEX_COLOR_NORMAL] = {{"color", 3, 4}, {"normal", 7, 3}},
    };
    LayerKind kind = resource->layer.kind;
    kind = kind == LAYER_CYLINDERS || kind == LAYER_ARROWS ? LAYER_TUBES : kind;
    bool is_triangle = kind == LAYER_TRIANGLE_COLOR;
    layout->item_count = resource->layer.count;
    layout->item_size = resource->size / resource->layer.count;
    layout->points_in_item = is_triangle ? 3 : 1;
    layout->points_in_cell = kind >= LAYER_TRIANGLE_COLOR ? 3 : 1;
    const WgslType *scalar = wgsl_scalar(WGSL_F32);
    add_array(arena, layout, "Points", VTK_POINTS, scalar, 0, is_triangle ? 9 : 3);
    for (const Field *field = fields[kind]; field->name; field++) {
        add_array(arena, layout, field->name, is_triangle ? VTK_CELL_DATA : VTK_POINT_DATA, scalar,
                  sizeof(float) * field->first, field->count);
    }
}

bool vtk_layout(Arena *arena, const SchemaResource *resource, VtkLayout *layout, Diags *diags) {
    ArrayShape shape = array_of_resource(resource);
    const WgslType *type = resource->type;
    bool is_list = type && type->kind == WGSL_ARRAY;
    const WgslType *item = is_list ? type->element : type;
    LayerKind kind = resource->layer.kind;
    bool is_drawn = kind != LAYER_NONE && kind != LAYER_GRID;
    uint64_t ungridded_size = is_list ? type->stride : resource->size;
    *layout =
        (VtkLayout){.is_image = shape.grid_rank && !is_drawn,
                    .item_size = shape.grid_rank ? shape.axes[shape.grid_rank - 1].stride : ungridded_size,
                    .points_in_item = 1,
                    .points_in_cell = 1};
    layout->item_count = resource->size / layout->item_size;
    if (!type) {
        add_array(arena, layout, resource->name, VTK_POINT_DATA, shape.item, 0,
                  gpu_format_info(resource->format)->channels);
    } else if (is_drawn) {
        add_shapes(arena, layout, resource);
    } else if (!layout->is_image && !add_position(arena, layout, item)) {
        diag_error(diags, resource->at, "`%s` has no place in space, which a VTK file needs", resource->name);
        diag_mend(
            diags,
            "give it `width` and `height`, or a struct with a vector named `position`; or save it as .npy");
        return false;
    } else if (layout->item_size <= MAX_ITEM_BYTES) {
        add_type(arena, layout, item, item->kind == WGSL_STRUCT ? "" : resource->name, 0);
    }
    return (layout->arrays.count <= MAX_ARRAYS && layout->item_size <= MAX_ITEM_BYTES) ||
           diag_error(diags, resource->at,
                      "an element of `%s` is past the limit of %d arrays or %d KiB for a VTK file",
                      resource->name, MAX_ARRAYS, MAX_ITEM_BYTES >> 10);
}
