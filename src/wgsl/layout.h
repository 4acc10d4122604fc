// Makes and compares types. A NULL type is what an error leaves behind. It passes through all of these and
// converts to anything, so that one mistake is reported once.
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
// What `frexp` gives for a value of this type, or else what `modf` does.
const WgslType *wgsl_split_result(Arena *arena, const WgslType *fract, bool has_exponent);
// The type as it lies in a uniform buffer; the same pointer if that changes nothing.
const WgslType *wgsl_uniform_layout(Arena *arena, const WgslType *type);

static inline bool wgsl_is(const WgslType *type, WgslKind kind) {
    return type && type->kind == kind;
}

// Whether it is an array with no length, or a struct that ends in one.
static inline bool wgsl_is_open(const WgslType *type) {
    type = wgsl_is(type, WGSL_STRUCT) ? type->members[type->count - 1].type : type;
    return wgsl_is(type, WGSL_ARRAY) && !type->count;
}

// Whether any part of it is a scalar of that kind.
static inline bool wgsl_holds(const WgslType *type, WgslKind kind) {
    return type && type->scalars >> kind & 1;
}

// Whether it is made of numbers that have no size yet: those of literals and of the schema.
static inline bool wgsl_is_abstract(const WgslType *type) {
    return wgsl_holds(type, WGSL_ABSTRACT_INT) || wgsl_holds(type, WGSL_NUMBER) ||
           wgsl_holds(type, WGSL_ABSTRACT_FLOAT);
}

bool wgsl_is_scalar(const WgslType *type);
bool wgsl_is_float(const WgslType *scalar);
bool wgsl_is_integer(const WgslType *scalar);
// What a vector, matrix, atomic or array is made of in the end.
const WgslType *wgsl_scalar_of(const WgslType *type);
// A vector's number of components, else 1.
uint64_t wgsl_width(const WgslType *type);
// The same shape, made of another scalar.
const WgslType *wgsl_with_scalar(Arena *arena, const WgslType *type, const WgslType *scalar);
// With abstract integers and the schema's numbers made i32, and abstract floats f32.
const WgslType *wgsl_concrete(Arena *arena, const WgslType *type);
// Whether a value of one type can stand for the other with no conversion written.
bool wgsl_converts(const WgslType *from, const WgslType *to);
// The one type that both convert to; NULL if there is none.
const WgslType *wgsl_common_type(const WgslType *a, const WgslType *b);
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
