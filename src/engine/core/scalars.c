#include "engine/core/scalars.h"

#include <inttypes.h>
#include <math.h>

const WgslType *scalar_path(Text *out, const WgslType *type, uint64_t offset) {
    while (wgsl_has_parts(type)) {
        if (type->kind == WGSL_STRUCT) {
            const WgslMember *member = wgsl_member_at(type, offset);
            text_addf(out, ".%s", member->name);
            offset -= member->offset;
            type = member->type;
            continue;
        }
        if (type->kind == WGSL_VECTOR) {
            text_addf(out, ".%c", "xyzw"[offset / type->stride % 4]);
        } else {
            text_addf(out, "[%" PRIu64 "]", offset / type->stride);
        }
        offset %= type->stride;
        type = type->element;
    }
    return type;
}

bool scalars_visit(const WgslType *type, uint64_t offset, ScalarVisitor *visit, void *context) {
    if (!wgsl_has_parts(type)) {
        return visit(context, type, offset);
    }
    bool goes_on = true;
    for (uint64_t i = 0; goes_on && i < type->count; i++) {
        WgslMember part = wgsl_part(type, i);
        goes_on = scalars_visit(part.type, offset + part.offset, visit, context);
    }
    return goes_on;
}

typedef struct Search {
    const unsigned char *bytes;
    uint64_t offset;
    double value;
} Search;

static bool is_finite(void *context, const WgslType *scalar, uint64_t offset) {
    Search *search = context;
    search->offset = offset;
    search->value = wgsl_load(scalar, search->bytes + offset);
    return isfinite(search->value);
}

bool scalars_find_non_finite(const WgslType *type, const unsigned char *bytes, uint64_t *offset,
                             double *value) {
    Search search = {.bytes = bytes};
    bool found = !scalars_visit(type, 0, is_finite, &search);
    *offset = search.offset;
    *value = search.value;
    return found;
}

const char *non_finite_name(double value) {
    if (isnan(value)) {
        return "NaN";
    }
    return value > 0 ? "Infinity" : "-Infinity";
}
