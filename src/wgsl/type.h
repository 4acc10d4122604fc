// WGSL types and their memory layout.
#pragma once

#include "base/diag.h"

typedef enum WgslKind {
    WGSL_BOOL,
    WGSL_I32,
    WGSL_U32,
    WGSL_F32,
    WGSL_F16,
    WGSL_F64,
    WGSL_VECTOR,
    WGSL_MATRIX,
    WGSL_ATOMIC,
    WGSL_ARRAY,
    WGSL_STRUCT,
    WGSL_HANDLE, // a texture or sampler
    // The rest occur only inside shaders.
    WGSL_U64, // only the library has it, for the bits of an f64
    WGSL_ABSTRACT_INT,
    WGSL_NUMBER, // from the schema: an integer where one is needed, and elsewhere a float
    WGSL_ABSTRACT_FLOAT,
    WGSL_POINTER,
} WgslKind;

typedef struct WgslType WgslType;

typedef struct WgslMember {
    const char *name;
    const WgslType *type;
    uint64_t offset;
    Span at;
    uint64_t size, align; // from @size and @align; 0 for the type's own
} WgslMember;

struct WgslType {
    WgslKind kind;
    const char *name; // as WGSL spells it in full: "vec3<f32>", "array<Body, 4>", "Body"
    uint64_t size, align;
    // A vector's scalar, a matrix's column, an array's element, an atomic's integer, a texture's scalar, a
    // pointer's target, or the `fract` of what `modf` or `frexp` gives.
    const WgslType *element;
    uint64_t count;  // of elements or members; 0 for a runtime-sized array
    uint64_t stride; // bytes from one element to the next
    const WgslMember *members;
    const char *spelling; // in translated code, where a struct may have another name
    uint32_t depth;       // of nesting
    uint32_t fields;      // in it and in all structs within it
    bool has_atomic;
    uint32_t scalars; // a bit for each WgslKind of scalar that it holds
};

// The structs that a schema declares, and the types made from them.
typedef struct WgslTypes WgslTypes;

// `source` holds struct and alias declarations, or is NULL. Returns NULL after reporting errors.
WgslTypes *wgsl_types_parse(Arena *arena, const Source *source, Diags *diags);
// Any spelling of a type: "f32", "vec3f", "array<atomic<u32>, 4>", "Body", "texture_2d<f32>".
// Returns NULL after reporting an error at `at`.
const WgslType *wgsl_types_find(WgslTypes *types, const char *spelling, Span at, Diags *diags);
// The struct or alias of that name, or NULL.
const WgslType *wgsl_types_declared(const WgslTypes *types, const char *name);
// A `count` of 0 makes it runtime-sized. NULL if it would be too large.
const WgslType *wgsl_types_array(WgslTypes *types, const WgslType *element, uint64_t count);
// Adds a struct and works out its members' offsets; for a uniform, by the stricter rules of that space:
// there an array's `stride` is a multiple of 16, whatever its element. NULL if it would be too large.
const WgslType *wgsl_types_struct(WgslTypes *types, const char *name, const WgslMember *members, size_t count,
                                  bool uniform);

// Whether the name can stand as an identifier: well formed, and neither a keyword nor reserved.
bool wgsl_is_identifier(const char *name);
// Whether it is a keyword or reserved word, which an underscore after it makes an identifier.
bool wgsl_is_reserved_name(const char *name);

// A scalar or atomic in memory, as the double that holds it exactly.
double wgsl_load(const WgslType *scalar, const void *bytes);
// Returns false, storing nothing, for a number that an integer type cannot hold exactly.
bool wgsl_store(const WgslType *scalar, void *bytes, double number);

typedef enum WgslFit { WGSL_FITS, WGSL_TOO_LARGE, WGSL_TOO_SMALL } WgslFit;
// Whether the scalar can hold the number, give or take a float's rounding: too large a number would become
// infinite, and too small a one 0. Whatever an integer cannot hold exactly counts as too large.
WgslFit wgsl_fit(const WgslType *scalar, double number);
// The nearest number that a float of this type holds, for one that is not too large.
double wgsl_rounded(const WgslType *scalar, double number);
