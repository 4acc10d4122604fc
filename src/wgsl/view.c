// Decides whether a shader's type for a binding reads the bytes as the schema means them.
#include "wgsl/passes.h"

// Both layouts repeat, so a longer run of scalars would show nothing new.
enum { MOST_SCALARS = 4096 };

// The scalar that covers `offset`, or NULL for padding. An array is taken to go on for ever.
static const WgslType *scalar_at(const WgslType *type, uint64_t offset) {
    while (type && !wgsl_is_scalar(type) && type->kind != WGSL_ATOMIC && type->kind != WGSL_HANDLE) {
        if (type->kind == WGSL_STRUCT) {
            const WgslMember *member = &type->members[type->count - 1];
            while (member->offset > offset) {
                member--;
            }
            offset -= member->offset;
            type = member->type;
        } else if (type->count && offset >= type->count * type->stride) {
            return NULL;
        } else {
            offset %= type->stride;
            type = type->element;
        }
    }
    return type && offset < type->size ? type : NULL;
}

static bool same_scalars(const WgslType *view, const WgslType *actual, uint64_t bytes) {
    for (uint64_t offset = 0; offset < bytes && offset < (uint64_t)MOST_SCALARS * 4; offset += 4) {
        const WgslType *seen = scalar_at(view, offset);
        const WgslType *held = scalar_at(actual, offset);
        // WGSL has no float atomics, so an atomic view of plain numbers is always deliberate.
        bool is_cast =
            wgsl_is(seen, WGSL_ATOMIC) && actual->kind == WGSL_ARRAY && wgsl_is_scalar(actual->element);
        if (seen && held && wgsl_scalar_of(seen) != wgsl_scalar_of(held) && !is_cast) {
            return false;
        }
    }
    return true;
}

static Misreading misreading(Span at, const char *message) {
    return (Misreading){message, at};
}

// Element for element and field for field, but for `atomic`.
static Misreading compare_exactly(Arena *arena, const WgslType *view, const WgslType *actual, bool *differs) {
    view = view->kind == WGSL_ATOMIC ? view->element : view;
    actual = actual->kind == WGSL_ATOMIC ? actual->element : actual;
    if (view->kind == WGSL_STRUCT && actual->kind == WGSL_STRUCT) {
        return wgsl_compare_structs(arena, view, actual);
    }
    *differs |= view->kind != actual->kind || view->count != actual->count;
    Misreading inner = !*differs && view->element
                           ? compare_exactly(arena, view->element, actual->element, differs)
                           : (Misreading){0};
    *differs |= view->stride != actual->stride;
    return inner;
}

static Misreading compare_fields(Arena *arena, const WgslType *view, const WgslType *actual, uint64_t room,
                                 bool may_stop_early) {
    for (size_t i = 0; i < view->count; i++) {
        const WgslMember *seen = &view->members[i];
        const WgslMember *held = i < actual->count ? &actual->members[i] : NULL;
        if (!held && (seen->name[0] == '_' || starts_with(seen->name, "pad")) &&
            seen->offset + seen->type->size <= room) {
            continue;
        }
        if (!held) {
            return misreading(seen->at, arena_format(arena, "the schema's `%s` has no field `%s`",
                                                     actual->name, seen->name));
        }
        if (!same(seen->name, held->name)) {
            return misreading(
                seen->at,
                arena_format(arena,
                             "field `%s` would read the schema's `%s`, which comes at this place in `%s`",
                             seen->name, held->name, actual->name));
        }
        bool differs = false;
        Misreading inner = compare_exactly(arena, seen->type, held->type, &differs);
        if (inner.message) {
            return inner;
        }
        if (differs) {
            return misreading(seen->at, arena_format(arena, "field `%s` is `%s` here but `%s` in the schema",
                                                     seen->name, seen->type->name, held->type->name));
        }
        if (seen->offset != held->offset) {
            return misreading(seen->at,
                              arena_format(arena, "field `%s` is at byte %u here but %u in the schema",
                                           seen->name, (unsigned)seen->offset, (unsigned)held->offset));
        }
    }
    if (actual->members && view->count < actual->count && !may_stop_early) {
        return misreading(view->members[view->count - 1].at,
                          arena_format(arena, "`%s` lacks the schema's field `%s`", view->name,
                                       actual->members[view->count].name));
    }
    return (Misreading){0};
}

Misreading wgsl_compare_structs(Arena *arena, const WgslType *view, const WgslType *actual) {
    return compare_fields(arena, view, actual, actual->size, false);
}

static const WgslType *element_of(const WgslType *type) {
    return type->kind == WGSL_ARRAY ? type->element : type;
}

static Misreading compare_buffer(Arena *arena, const WgslType *view, const WgslBinding *binding,
                                 bool *differs) {
    const WgslType *actual = binding->type;
    // A struct that only wraps the array is the array.
    if (view->kind == WGSL_STRUCT && view->count == 1 && view->members->type->kind == WGSL_ARRAY &&
        actual->kind == WGSL_ARRAY) {
        view = view->members->type;
    }
    const WgslType *seen = element_of(view);
    const WgslType *held = element_of(actual);
    if (seen->kind == WGSL_STRUCT && held->kind == WGSL_STRUCT) {
        bool repeats = view != seen && actual != held;
        *differs = repeats && view->stride != actual->stride;
        return compare_fields(arena, seen, held,
                              binding->size > held->size && !repeats ? binding->size : held->size, !repeats);
    }
    // Over whole vectors or structs, an element that straddles them is a mistake rather than a view.
    bool straddles = view != seen && actual != held && !wgsl_is_scalar(held) &&
                     view->stride % actual->stride && actual->stride % view->stride;
    // Room for three floats each, where WGSL spaces them by four.
    straddles |= view != seen && !view->count && wgsl_is_scalar(held) && wgsl_width(seen) == 3 &&
                 binding->size % view->stride && binding->size % seen->size == 0;
    *differs = straddles ||
               !same_scalars(view, actual, binding->size ? binding->size : actual->size + actual->stride);
    return (Misreading){0};
}

Misreading wgsl_compare_view(Arena *arena, const WgslType *view, const WgslBinding *binding) {
    const WgslType *actual = binding->type;
    view = binding->space == WGSL_UNIFORM ? wgsl_uniform_layout(arena, view) : view;
    if (!view) {
        return (Misreading){0};
    }
    bool is_handle = view->kind == WGSL_HANDLE || actual->kind == WGSL_HANDLE;
    bool differs = is_handle && !same(view->name, actual->name);
    Misreading found = is_handle ? (Misreading){0} : compare_buffer(arena, view, binding, &differs);
    uint64_t needed = view->kind == WGSL_ARRAY && !view->count ? view->stride : view->size;
    if (!found.message && differs) {
        found.message = arena_format(arena, "`%s` is `%s` in the schema, which `%s` would misread",
                                     binding->name, actual->name, view->name);
    } else if (!found.message && binding->size && needed > binding->size) {
        found.message =
            arena_format(arena, "`%s` needs %llu bytes, but the schema gives `%s` only %llu", view->name,
                         (unsigned long long)needed, binding->name, (unsigned long long)binding->size);
    }
    return found;
}
