#include "wgsl/predeclared.h"

static const char reserved[] =
    "_ alias break case const const_assert continue continuing default diagnostic discard else enable false "
    "fn for "
    "if let loop override requires return struct switch true var while NULL Self abstract active alignas "
    "alignof as "
    "asm asm_fragment async attribute auto await become cast catch class co_await co_return co_yield "
    "coherent "
    "column_major common compile compile_fragment concept const_cast consteval constexpr constinit crate "
    "debugger "
    "decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends extern external "
    "fallthrough filter final finally friend from fxgroup get goto groupshared highp impl implements import "
    "inline "
    "instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable "
    "namespace new "
    "nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator "
    "package "
    "packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public "
    "readonly ref "
    "regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm "
    "static "
    "static_assert static_cast std subroutine super target template this thread_local throw trait try type "
    "typedef "
    "typeid typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where "
    "with "
    "writeonly yield";

#define TAKES(low, high) .fewest = (low), .most = (high)
#define GIVES(kind, count) .rule = RULE_FIXED, .scalar = (kind), .width = (count)
enum {
    ATOMIC = BUILTIN_RUNTIME | BUILTIN_ATOMIC,
    BARRIER = BUILTIN_RUNTIME | BUILTIN_BARRIER,
    DERIVATIVE = BUILTIN_RUNTIME | BUILTIN_DERIVATIVE,
    SUBGROUP = BUILTIN_RUNTIME | BUILTIN_SUBGROUP,
};

static const Predeclared predeclared[] = {
    {"bool i32 u32 f32 f16 f64 i64 u64 array atomic ptr vec2 vec3 vec4 vec2i vec3i vec4i vec2u vec3u vec4u "
     "vec2f "
     "vec3f vec4f vec2h vec3h vec4h mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 mat2x2f "
     "mat2x3f "
     "mat2x4f mat3x2f mat3x3f mat3x4f mat4x2f mat4x3f mat4x4f mat2x2h mat2x3h mat2x4h mat3x2h mat3x3h "
     "mat3x4h "
     "mat4x2h mat4x3h mat4x4h sampler sampler_comparison texture_1d texture_2d texture_2d_array texture_3d "
     "texture_cube texture_cube_array texture_multisampled_2d texture_depth_multisampled_2d texture_external "
     "texture_storage_1d texture_storage_2d texture_storage_2d_array texture_storage_3d texture_depth_2d "
     "texture_depth_2d_array texture_depth_cube texture_depth_cube_array",
     .rule = RULE_TYPE},
    {"function private workgroup uniform storage read write read_write", .rule = RULE_ENUMERANT},
    {"acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract inverseSqrt log log2 "
     "normalize "
     "quantizeToF16 radians round saturate sin sinh sqrt tan tanh trunc",
     RULE_FLOATS, TAKES(1, 1)},
    {"atan2 cross pow reflect step", RULE_FLOATS, TAKES(2, 2)},
    {"faceForward fma smoothstep", RULE_FLOATS, TAKES(3, 3)},
    {"abs sign countLeadingZeros countOneBits countTrailingZeros firstLeadingBit firstTrailingBit "
     "reverseBits",
     RULE_NUMBERS, TAKES(1, 1)},
    {"max min", RULE_NUMBERS, TAKES(2, 2)},
    {"clamp", RULE_NUMBERS, TAKES(3, 3)},
    {"mix refract", RULE_BLEND, TAKES(3, 3)},
    {"length", RULE_LENGTH, TAKES(1, 1)},
    {"distance", RULE_LENGTH, TAKES(2, 2)},
    {"dot", RULE_DOT, TAKES(2, 2)},
    {"select", RULE_SELECT, TAKES(3, 3)},
    {"ldexp", RULE_FIRST, TAKES(2, 2)},
    {"extractBits", RULE_FIRST, TAKES(3, 3)},
    {"insertBits", RULE_INSERT, TAKES(4, 4)},
    {"determinant", RULE_ELEMENT, TAKES(1, 1)},
    {"transpose", RULE_TRANSPOSE, TAKES(1, 1)},
    {"frexp modf", RULE_SPLIT, TAKES(1, 1)},
    {"bitcast", RULE_BITCAST, TAKES(1, 1)},
    {"all any", GIVES(WGSL_BOOL, 1), TAKES(1, 1)},
    {"pack4x8snorm pack4x8unorm pack4xI8 pack4xU8 pack4xI8Clamp pack4xU8Clamp pack2x16snorm pack2x16unorm "
     "pack2x16float",
     GIVES(WGSL_U32, 1), TAKES(1, 1)},
    {"unpack4x8snorm unpack4x8unorm", GIVES(WGSL_F32, 4), TAKES(1, 1)},
    {"unpack2x16snorm unpack2x16unorm unpack2x16float", GIVES(WGSL_F32, 2), TAKES(1, 1)},
    {"unpack4xI8", GIVES(WGSL_I32, 4), TAKES(1, 1)},
    {"unpack4xU8", GIVES(WGSL_U32, 4), TAKES(1, 1)},
    {"dot4U8Packed", GIVES(WGSL_U32, 1), TAKES(2, 2)},
    {"dot4I8Packed", GIVES(WGSL_I32, 1), TAKES(2, 2)},
    {"arrayLength textureNumLayers textureNumLevels textureNumSamples", GIVES(WGSL_U32, 1), TAKES(1, 1),
     BUILTIN_RUNTIME},
    {"dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth fwidthCoarse fwidthFine", RULE_FLOATS,
     TAKES(1, 1), DERIVATIVE},
    {"textureSample textureSampleBias textureSampleCompare", RULE_TEXEL, TAKES(3, 6), DERIVATIVE},
    {"textureLoad textureSampleLevel textureSampleGrad textureSampleCompareLevel "
     "textureSampleBaseClampToEdge "
     "textureGather textureGatherCompare",
     RULE_TEXEL, TAKES(2, 7), BUILTIN_RUNTIME},
    {"textureDimensions", RULE_DIMENSIONS, TAKES(1, 2), BUILTIN_RUNTIME},
    {"textureStore", RULE_NOTHING, TAKES(3, 4), BUILTIN_RUNTIME | BUILTIN_WRITES},
    {"atomicLoad", RULE_POINTEE, TAKES(1, 1), ATOMIC},
    {"atomicStore", RULE_NOTHING, TAKES(2, 2), ATOMIC | BUILTIN_WRITES},
    {"atomicAdd atomicSub atomicMax atomicMin atomicAnd atomicOr atomicXor atomicExchange", RULE_POINTEE,
     TAKES(2, 2), ATOMIC | BUILTIN_WRITES},
    {"atomicCompareExchangeWeak", RULE_EXCHANGE, TAKES(3, 3), ATOMIC | BUILTIN_WRITES},
    {"workgroupBarrier storageBarrier textureBarrier", RULE_NOTHING, TAKES(0, 0), BARRIER},
    {"workgroupUniformLoad", RULE_POINTEE, TAKES(1, 1), BARRIER},
    {"subgroupAdd subgroupExclusiveAdd subgroupInclusiveAdd subgroupMul subgroupExclusiveMul "
     "subgroupInclusiveMul "
     "subgroupAll subgroupAny subgroupAnd subgroupOr subgroupXor subgroupMax subgroupMin "
     "subgroupBroadcastFirst "
     "quadSwapDiagonal quadSwapX quadSwapY",
     RULE_FIRST, TAKES(1, 1), SUBGROUP},
    {"subgroupBroadcast subgroupShuffle subgroupShuffleDown subgroupShuffleUp subgroupShuffleXor "
     "quadBroadcast",
     RULE_FIRST, TAKES(2, 2), SUBGROUP},
    {"subgroupBallot", GIVES(WGSL_U32, 4), TAKES(0, 1), SUBGROUP},
    {"subgroupElect", GIVES(WGSL_BOOL, 1), TAKES(0, 0), SUBGROUP},
    {"print assert", RULE_LOG, TAKES(1, 18), BUILTIN_RUNTIME},
};

bool wgsl_is_reserved(const char *word) {
    return wgsl_among(word, reserved);
}

const Predeclared *wgsl_predeclared(const char *word) {
    // All start in lower case and have three letters or more, which spares most names the search.
    for (size_t i = 0; word[0] >= 'a' && word[1] && word[2] && i < COUNT_OF(predeclared); i++) {
        if (wgsl_among(word, predeclared[i].names)) {
            return &predeclared[i];
        }
    }
    return NULL;
}

void wgsl_offer_predeclared(Arena *arena, Suggest *suggest) {
    for (size_t i = 0; i < COUNT_OF(predeclared); i++) {
        for (const char *word = predeclared[i].names; *word;) {
            size_t length = strcspn(word, " ");
            suggest_offer(suggest, arena_copy(arena, word, length));
            word += length + (word[length] == ' ');
        }
    }
}

const Predeclared *wgsl_called_builtin(const Node *node) {
    const Predeclared *found = node->kind == NODE_CALL && !node->kid[0]->declaration && node->kid[0]->name
                                   ? node->kid[0]->name->predeclared
                                   : NULL;
    return found && found->rule > RULE_ENUMERANT ? found : NULL;
}

Node *wgsl_called_function(const Node *node) {
    Node *found = node->kind == NODE_CALL ? node->kid[0]->declaration : NULL;
    return found && found->kind == NODE_FUNCTION ? found : NULL;
}
