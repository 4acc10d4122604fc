#include "engine/compute/copy_types.h"

#include "engine/compute/shader_uses.h"
#include "engine/core/scalars.h"

#include <string.h>

// An array repeats, so only its start is gone through. Each type is held against the other, which finds what
// follows a long array in either.
enum { MOST_ELEMENTS = 64 };

typedef struct Comparison {
    Compute *compute;
    const WgslType *other;
    uint64_t offset; // of the first difference
    const char *moved_field;
    bool is_undecided; // until the shaders have been read
} Comparison;

// The part of `type` that holds the byte at `*offset`, which becomes relative to that part. NULL in padding.
static const WgslType *part_at(const WgslType *type, uint64_t *offset) {
    WgslMember part =
        type->kind == WGSL_STRUCT ? *wgsl_member_at(type, *offset) : wgsl_part(type, *offset / type->stride);
    *offset -= part.offset;
    bool is_past_end = type->kind != WGSL_STRUCT && part.offset / type->stride >= type->count;
    return is_past_end || *offset >= part.type->size ? NULL : part.type;
}

// Atomics cannot be floats, so shaders that add floats keep their bits in one.
static bool holds_float_bits(Comparison *comparison, const WgslType *atomic, const WgslType *other) {
    if (atomic->kind != WGSL_ATOMIC || other->kind != WGSL_F32) {
        return false;
    }
    bool is_known = shaders_are_translated(comparison->compute);
    comparison->is_undecided |= !is_known;
    return !is_known || shaders_reinterpret_bits(comparison->compute);
}

static bool scalar_agrees(Comparison *comparison, const WgslType *own, uint64_t offset) {
    const WgslType *other = comparison->other;
    while (other && wgsl_has_parts(other)) {
        other = part_at(other, &offset);
    }
    return !other || (!offset && wgsl_scalar_of(own)->kind == wgsl_scalar_of(other)->kind) ||
           holds_float_bits(comparison, own, other) || holds_float_bits(comparison, other, own);
}

// Whether a struct that starts here on the other side has one of its fields at another offset.
static bool fields_agree(Comparison *comparison, const WgslType *own, uint64_t offset) {
    for (const WgslType *other = comparison->other; other && wgsl_has_parts(other);
         other = part_at(other, &offset)) {
        for (size_t i = 0;
             other->kind == WGSL_STRUCT && !offset && other->size == own->size && i < own->count; i++) {
            const WgslMember *member = &own->members[i];
            const WgslMember *namesake = strcmp(wgsl_member_at(other, member->offset)->name, member->name)
                                             ? wgsl_member(other, member->name)
                                             : NULL;
            if (namesake) {
                comparison->moved_field = member->name;
                return false;
            }
        }
    }
    return true;
}

static bool agrees(Comparison *comparison, const WgslType *own, uint64_t offset) {
    comparison->offset = offset;
    if (!wgsl_has_parts(own)) {
        return scalar_agrees(comparison, own, offset);
    }
    bool is_struct = own->kind == WGSL_STRUCT;
    bool agree = !is_struct || fields_agree(comparison, own, offset);
    for (uint64_t i = 0; agree && i < own->count && (is_struct || i < MOST_ELEMENTS); i++) {
        WgslMember part = wgsl_part(own, i);
        agree = agrees(comparison, part.type, offset + part.offset);
    }
    return agree;
}

static const char *spell_place(Compute *compute, const SchemaResource *resource, uint64_t offset) {
    Text text = {.arena = &compute->core->scratch};
    text_addf(&text, "`%s", resource->name);
    const WgslType *scalar = scalar_path(&text, resource->type, offset);
    text_addf(&text, "` (%s)", scalar->name);
    return text_string(&text);
}

bool copy_types_agree(Compute *compute, const Resource *from, Resource *to, Span at) {
    const SchemaResource *source = from->schema, *target = to->schema;
    if (to->agreeing_source == from || source->kind == RESOURCE_TEXTURE ||
        !strcmp(source->type->name, target->type->name)) {
        return true;
    }
    Comparison comparison = {.compute = compute, .other = target->type};
    bool agree = agrees(&comparison, source->type, 0);
    comparison.other = source->type;
    if (agree && agrees(&comparison, target->type, 0)) {
        to->agreeing_source = comparison.is_undecided ? NULL : from;
        return true;
    }
    Diags *diags = core_diags(compute->core);
    if (comparison.moved_field) {
        diag_error(diags, at,
                   "`%s` and `%s` have the field `%s` in different places, and `copy` only moves bytes",
                   source->name, target->name, comparison.moved_field);
    } else {
        diag_error(diags, at, "this would take the bits of %s for %s",
                   spell_place(compute, source, comparison.offset),
                   spell_place(compute, target, comparison.offset));
    }
    diag_mend(diags, "give both the same `format`; to convert numbers, use a shader");
    return false;
}
