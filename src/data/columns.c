#include "data/columns.h"

#include <inttypes.h>

bool columns_add(Arena *arena, const WgslType *type, const char *prefix, uint64_t offset, Columns *columns) {
    if (type->kind == WGSL_ATOMIC || (type->kind != WGSL_STRUCT && !type->element)) {
        LIST_ADD(arena, *columns, (Column){prefix, offset, type->element ? type->element : type});
        return columns->count <= MAX_COLUMNS;
    }
    const char *dot = *prefix ? "." : "";
    bool fits = true;
    for (uint64_t i = 0; fits && i < type->count; i++) {
        const WgslMember *member = type->kind == WGSL_STRUCT ? &type->members[i] : NULL;
        const char *name = member ? arena_format(arena, "%s%s%s", prefix, dot, member->name)
                           : type->kind == WGSL_VECTOR ? arena_format(arena, "%s%s%c", prefix, dot, "xyzw"[i])
                                                       : arena_format(arena, "%s[%" PRIu64 "]", prefix, i);
        fits = columns_add(arena, member ? member->type : type->element, name,
                           offset + (member ? member->offset : i * type->stride), columns);
    }
    return fits;
}
