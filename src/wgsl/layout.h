// Makes and compares types. A NULL type is one that the front end does not know, and passes through all of
// these.
#pragma once

#include "wgsl/type.h"

enum { WGSL_MAX_TYPE_DEPTH = 32, WGSL_MAX_FIELDS = 4096 };

const WgslType *wgsl_scalar(WgslKind kind);
// A `count` of 1 gives the scalar itself.
const WgslType *wgsl_vector(const WgslType *scalar, uint64_t count);
const WgslType *wgsl_matrix(Arena *arena, const WgslType *column, uint64_t count);
const WgslType *wgsl_atomic(Arena *arena, const WgslType *integer);
const WgslType *wgsl_pointer(Arena *arena, const WgslType *target);
const WgslType *wgsl_handle(Arena *arena, const char *name, const WgslType *texel);
// These two also give NULL for a type too large or too deeply nested.
const WgslType *wgsl_array(Arena *arena, const WgslType *element, uint64_t count);
WgslType *wgsl_struct(Arena *arena, const char *name, const WgslMember *members, size_t count);
// The type as it lies in a uniform buffer; the same pointer if that changes nothing.
const WgslType *wgsl_uniform_layout(Arena *arena, const WgslType *type);

static inline bool wgsl_is(const WgslType *type, WgslKind kind) {
    return type && type->kind == kind;
}

bool wgsl_is_scalar(const WgslType *type);
bool wgsl_is_float(const WgslType *scalar);
bool wgsl_is_integer(const WgslType *scalar);
// What a vector, matrix, atomic or array is made of in the end.
const WgslType *wgsl_scalar_of(const WgslType *type);
// A vector's number of components, else 1.
uint64_t wgsl_width(const WgslType *type);
const WgslType *wgsl_with_scalar(Arena *arena, const WgslType *type, const WgslType *scalar);
// With abstract numbers made i32 or f32.
const WgslType *wgsl_concrete(Arena *arena, const WgslType *type);
// Whether a value of one type can stand for the other with no conversion written.
bool wgsl_converts(const WgslType *from, const WgslType *to);
const WgslMember *wgsl_member(const WgslType *type, const char *name);

// The rest take a type that a resource can have, and never NULL.
static inline bool wgsl_has_parts(const WgslType *type) {
    return type->kind == WGSL_STRUCT || (type->element && type->kind != WGSL_ATOMIC);
}

// One of its `count` members or elements. Only a member has a name.
static inline WgslMember wgsl_part(const WgslType *type, uint64_t index) {
    return type->kind == WGSL_STRUCT ? type->members[index]
                                     : (WgslMember){.type = type->element, .offset = index * type->stride};
}

// The struct's last member that starts at or before this offset.
const WgslMember *wgsl_member_at(const WgslType *type, uint64_t offset);
