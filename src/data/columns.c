#include "data/columns.h"

#include "wgsl/layout.h"

#include <inttypes.h>

bool columns_add(Arena *arena, const WgslType *type, const char *prefix, uint64_t offset, Columns *columns) {
    if (!wgsl_has_parts(type)) {
        LIST_ADD(arena, *columns, (Column){prefix, offset, type->element ? type->element : type});
        return columns->count <= MAX_COLUMNS;
    }
    const char *dot = *prefix ? "." : "";
    bool fits = true;
    for (uint64_t i = 0; fits && i < type->count; i++) {
        WgslMember part = wgsl_part(type, i);
        const char *name;
        if (part.name) {
            name = arena_format(arena, "%s%s%s", prefix, dot, part.name);
        } else if (type->kind == WGSL_VECTOR) {
            name = arena_format(arena, "%s%s%c", prefix, dot, "xyzw"[i]);
        } else {
            name = arena_format(arena, "%s[%" PRIu64 "]", prefix, i);
        }
        fits = columns_add(arena, part.type, name, offset + part.offset, columns);
    }
    return fits;
}
