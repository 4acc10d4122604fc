// Decides whether a shader's type for a binding reads the bytes as the schema means them.
#include "wgsl/load/load.h"

#include <ctype.h>

// Both layouts repeat, so a longer run of scalars would show nothing new.
enum { MOST_SCALARS = 4096 };

// The scalar that covers `offset`, or NULL for padding. An array is taken to go on for ever.
static const WgslType *scalar_at(const WgslType *type, uint64_t offset) {
    while (type && type->kind != WGSL_ATOMIC && (type->kind == WGSL_STRUCT || type->stride)) {
        if (type->kind == WGSL_STRUCT) {
            const WgslMember *member = wgsl_member_at(type, offset);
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

// From byte `from` up to `to`.
static bool same_scalars(const WgslType *view, const WgslType *actual, uint64_t from, uint64_t to) {
    for (uint64_t offset = from; offset < to && offset < from + (uint64_t)MOST_SCALARS * 4; offset += 4) {
        const WgslType *seen = scalar_at(view, offset);
        const WgslType *held = scalar_at(actual, offset);
        // WGSL has no float atomics, so an atomic view of plain numbers is always deliberate.
        // So is a double that lies over two bare words.
        bool is_cast =
            actual->kind == WGSL_ARRAY && ((wgsl_is(seen, WGSL_ATOMIC) && wgsl_is_scalar(actual->element)) ||
                                           (wgsl_is(seen, WGSL_F64) && actual->element->kind == WGSL_U32));
        if (seen && held && wgsl_scalar_of(seen) != wgsl_scalar_of(held) && !is_cast) {
            return false;
        }
    }
    return true;
}

// A shader's struct, laid over the schema's.
typedef struct Overlay {
    Module *module;
    const WgslType *view, *actual;
    uint64_t room; // in bytes
    bool may_stop_early;
    bool is_uniform; // so nothing writes it whole, and a field that is never named is never read
} Overlay;

static Misreading misreading(Span at, const char *message) {
    return (Misreading){.message = message, .at = at};
}

// Element for element and field for field, but for `atomic`.
static Misreading compare_exactly(Module *module, const WgslType *view, const WgslType *actual,
                                  bool *differs) {
    view = view->kind == WGSL_ATOMIC ? view->element : view;
    actual = actual->kind == WGSL_ATOMIC ? actual->element : actual;
    if (view->kind == WGSL_STRUCT && actual->kind == WGSL_STRUCT) {
        return wgsl_compare_structs(module, view, actual);
    }
    bool takes_the_rest = view->kind == WGSL_ARRAY && !view->count;
    *differs |= view->kind != actual->kind || (view->count != actual->count && !takes_the_rest);
    Misreading inner = !*differs && view->element
                           ? compare_exactly(module, view->element, actual->element, differs)
                           : (Misreading){0};
    *differs |= view->stride != actual->stride;
    return inner;
}

bool wgsl_reads_alike(Module *module, const WgslType *view, const WgslType *actual) {
    bool differs = false;
    return !compare_exactly(module, view, actual, &differs).message && !differs;
}

// But for case and underscores.
static bool is_spelt_alike(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "_");
        b += strspn(b, "_");
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b)) {
            return *a == *b;
        }
    }
}

// The field of `other` that `field` of `own` is named after. Beside a `t`, a `T` is another quantity.
static const WgslMember *namesake_of(const WgslMember *field, const WgslType *own, const WgslType *other) {
    const WgslMember *found = wgsl_member(other, field->name);
    for (size_t i = 0; !found && i < other->count; i++) {
        const WgslMember *each = &other->members[i];
        found = is_spelt_alike(field->name, each->name) && !wgsl_member(own, each->name) ? each : NULL;
    }
    return found;
}

static uint64_t end_of(const WgslMember *field) {
    return field->offset + (wgsl_is_open(field->type) ? field->type->stride : field->type->size);
}

// The first field that has some of the bytes from `from` up to `to`.
static const WgslMember *field_within(const WgslType *type, uint64_t from, uint64_t to) {
    for (size_t i = 0; i < type->count && type->members[i].offset < to; i++) {
        if (end_of(&type->members[i]) > from) {
            return &type->members[i];
        }
    }
    return NULL;
}

static const WgslMember *last_field(const WgslType *type) {
    return &type->members[type->count - 1];
}

static bool names_field(const Node *node, const void *name) {
    return node->kind == NODE_MEMBER && same(node->text, name) && !wgsl_is(node->kid[0]->type, WGSL_VECTOR);
}

static bool is_ever_named(const Module *module, const WgslMember *field) {
    for (size_t i = 0; i < module->queue.count; i++) {
        if (wgsl_any(module->queue.items[i], names_field, field->name)) {
            return true;
        }
    }
    return false;
}

static Misreading compare_namesakes(const Overlay *overlay, const WgslMember *seen, const WgslMember *held) {
    Arena *arena = overlay->module->arena;
    if (seen->offset != held->offset) {
        const WgslMember *there = field_within(overlay->actual, seen->offset, end_of(seen));
        return misreading(
            seen->at,
            there && there != held
                ? arena_format(arena,
                               "field `%s` would read the schema's `%s`, which comes at this place in `%s`",
                               seen->name, there->name, overlay->actual->name)
                : arena_format(arena, "field `%s` is at byte %u here but %u in the schema", seen->name,
                               (unsigned)seen->offset, (unsigned)held->offset));
    }
    bool differs = false;
    Misreading inner = compare_exactly(overlay->module, seen->type, held->type, &differs);
    if (!differs) {
        return inner;
    }
    Misreading found =
        misreading(seen->at, arena_format(arena, "field `%s` is `%s` here but `%s` in the schema", seen->name,
                                          seen->type->name, held->type->name));
    // People widen a vec3 to take in the scalar or the gap after it.
    found.is_harmless = wgsl_width(seen->type) == 4 && wgsl_width(held->type) == 3 &&
                        same_scalars(overlay->view, overlay->actual, seen->offset, end_of(seen));
    return found;
}

// A field whose name the schema lacks: padding, another name for what lies there, or left over from an edit.
static Misreading compare_stranger(const Overlay *overlay, const WgslMember *seen) {
    Arena *arena = overlay->module->arena;
    const WgslType *view = overlay->view;
    const WgslType *actual = overlay->actual;
    const WgslMember *held = field_within(actual, seen->offset, end_of(seen));
    if (!held) {
        bool is_padding =
            seen->name[0] == '_' || starts_with(seen->name, "pad") || !is_ever_named(overlay->module, seen);
        return is_padding && end_of(seen) <= overlay->room
                   ? (Misreading){0}
                   : misreading(seen->at, arena_format(arena, "the schema's `%s` has no field `%s`",
                                                       actual->name, seen->name));
    }
    bool differs = !same_scalars(view, actual, seen->offset, end_of(seen));
    Misreading found = {0};
    if (seen->type->kind == WGSL_STRUCT && seen->offset == held->offset) {
        found = compare_exactly(overlay->module, seen->type, held->type, &differs);
    }
    if (found.message && !found.is_harmless) {
        return found;
    }
    // If anything has moved or is missing, the struct is out of date rather than renamed.
    bool is_renamed = !differs && !namesake_of(held, actual, view) && seen->offset == held->offset &&
                      end_of(seen) >= end_of(held) && end_of(last_field(view)) >= end_of(last_field(actual));
    found = misreading(
        seen->at, arena_format(arena, "field `%s` %s the schema's `%s`, which comes at this place in `%s`",
                               seen->name, is_renamed ? "reads" : "would read", held->name, actual->name));
    found.is_harmless = is_renamed;
    return found;
}

// The first misreading that does harm, or failing that the first of any kind.
static Misreading compare_fields(const Overlay *overlay) {
    const WgslType *view = overlay->view;
    const WgslType *actual = overlay->actual;
    Misreading first = {0};
    for (size_t i = 0; i < view->count; i++) {
        const WgslMember *seen = &view->members[i];
        const WgslMember *held = namesake_of(seen, view, actual);
        Misreading found = held ? compare_namesakes(overlay, seen, held) : compare_stranger(overlay, seen);
        if (found.message && !found.is_harmless) {
            found.is_harmless =
                overlay->is_uniform && end_of(seen) <= overlay->room && !is_ever_named(overlay->module, seen);
            if (!found.is_harmless) {
                return found;
            }
        }
        first = first.message ? first : found;
    }
    const WgslMember *missing = field_within(actual, end_of(last_field(view)), actual->size);
    if (missing && !overlay->may_stop_early) {
        return misreading(last_field(view)->at,
                          arena_format(overlay->module->arena, "`%s` lacks the schema's field `%s`",
                                       view->name, missing->name));
    }
    return first;
}

Misreading wgsl_compare_structs(Module *module, const WgslType *view, const WgslType *actual) {
    return compare_fields(&(Overlay){.module = module, .view = view, .actual = actual, .room = actual->size});
}

static const WgslType *element_of(const WgslType *type) {
    return type->kind == WGSL_ARRAY ? type->element : type;
}

static Misreading compare_buffer(Module *module, const WgslType *view, const WgslBinding *binding,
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
        return compare_fields(
            &(Overlay){.module = module,
                       .view = seen,
                       .actual = held,
                       .room = binding->size > held->size && !repeats ? binding->size : held->size,
                       .may_stop_early = !repeats,
                       .is_uniform = binding->space == WGSL_UNIFORM});
    }
    // Over whole vectors or structs, an element that straddles them is a mistake rather than a view.
    bool straddles = view != seen && actual != held && !wgsl_is_scalar(held) &&
                     view->stride % actual->stride && actual->stride % view->stride;
    // Room for three floats each, where WGSL spaces them by four.
    straddles |= view != seen && !view->count && wgsl_is_scalar(held) && wgsl_width(seen) == 3 &&
                 binding->size % view->stride && binding->size % seen->size == 0;
    *differs = straddles ||
               !same_scalars(view, actual, 0, binding->size ? binding->size : actual->size + actual->stride);
    return (Misreading){0};
}

Misreading wgsl_compare_view(Module *module, const WgslType *view, const WgslBinding *binding) {
    Arena *arena = module->arena;
    const WgslType *actual = binding->type;
    view = binding->space == WGSL_UNIFORM ? wgsl_uniform_layout(arena, view) : view;
    if (!view) {
        return (Misreading){0};
    }
    bool is_handle = view->kind == WGSL_HANDLE || actual->kind == WGSL_HANDLE;
    bool differs = is_handle && !same(view->name, actual->name);
    Misreading found = is_handle ? (Misreading){0} : compare_buffer(module, view, binding, &differs);
    uint64_t needed = view->kind == WGSL_ARRAY && !view->count ? view->stride : view->size;
    if (found.message && !found.is_harmless) {
        return found;
    }
    if (differs) {
        return misreading((Span){0},
                          arena_format(arena, "`%s` is `%s` in the schema, which `%s` would misread",
                                       binding->name, actual->name, view->name));
    }
    if (binding->size && needed > binding->size) {
        return misreading((Span){0},
                          arena_format(arena, "`%s` needs %llu bytes, but the schema gives `%s` only %llu",
                                       view->name, (unsigned long long)needed, binding->name,
                                       (unsigned long long)binding->size));
    }
    return found;
}
