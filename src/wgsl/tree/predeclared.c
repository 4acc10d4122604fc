#include "wgsl/tree/predeclared.h"

static const char reserved[] =
    "_ alias break case const const_assert continue continuing default diagnostic discard else enable "
    "false fn for if let loop override requires return struct switch true var while NULL Self abstract "
    "active alignas alignof as asm asm_fragment async attribute auto await become cast catch class "
    "co_await co_return co_yield coherent column_major common compile compile_fragment concept "
    "const_cast consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do "
    "dynamic_cast enum explicit export extends extern external fallthrough filter final finally friend "
    "from fxgroup get goto groupshared highp impl implements import inline instanceof interface layout "
    "lowp macro macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept "
    "noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator package "
    "packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public "
    "readonly ref regardless register reinterpret_cast require resource restrict self set shared sizeof "
    "smooth snorm static static_assert static_cast std subroutine super target template this "
    "thread_local throw trait try type typedef typeid typename typeof union unless unorm unsafe unsized "
    "use using varying virtual volatile wgsl where with writeonly yield";

enum {
    BOOLS = 1 << WGSL_BOOL,
    INTEGERS = 1 << WGSL_I32 | 1 << WGSL_U32,
    FLOATS = 1 << WGSL_F32 | 1 << WGSL_F16 | 1 << WGSL_F64 | 1 << WGSL_ABSTRACT_FLOAT,
    NUMBERS = INTEGERS | FLOATS | 1 << WGSL_ABSTRACT_INT | 1 << WGSL_NUMBER,
    SINGLES = 1 << WGSL_F32,
};

enum {
    ATOMIC = BUILTIN_RUNTIME | BUILTIN_ATOMIC,
    BARRIER = BUILTIN_RUNTIME | BUILTIN_BARRIER,
    DERIVATIVE = BUILTIN_RUNTIME | BUILTIN_DERIVATIVE,
    SUBGROUP = BUILTIN_RUNTIME | BUILTIN_SUBGROUP,
};

#define TAKES(...) .rule = RULE_SIGNATURE, .signatures = __VA_ARGS__

static const Predeclared predeclared[] = {
    {"bool i32 u32 f32 f16 f64 i64 u64 array atomic ptr vec2 vec3 vec4 vec2i vec3i vec4i vec2u vec3u "
     "vec4u vec2f vec3f vec4f vec2h vec3h vec4h mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 "
     "mat4x4 mat2x2f mat2x3f mat2x4f mat3x2f mat3x3f mat3x4f mat4x2f mat4x3f mat4x4f mat2x2h mat2x3h "
     "mat2x4h mat3x2h mat3x3h mat3x4h mat4x2h mat4x3h mat4x4h sampler sampler_comparison texture_1d "
     "texture_2d texture_2d_array texture_3d texture_cube texture_cube_array texture_multisampled_2d "
     "texture_depth_multisampled_2d texture_external texture_storage_1d texture_storage_2d "
     "texture_storage_2d_array texture_storage_3d texture_depth_2d texture_depth_2d_array "
     "texture_depth_cube texture_depth_cube_array",
     .rule = RULE_TYPE},
    {"function private workgroup uniform storage read write read_write", .rule = RULE_ENUMERANT},
    {"acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract inverseSqrt log log2 "
     "radians round saturate sin sinh sqrt tan tanh trunc",
     TAKES("T>T", .scalars = FLOATS)},
    {"atan2 pow step", TAKES("TT>T", .scalars = FLOATS)},
    {"fma smoothstep", TAKES("TTT>T", .scalars = FLOATS)},
    {"mix", TAKES("TTT>T|VVS>V", .scalars = FLOATS)},
    {"quantizeToF16", TAKES("T>T", .scalars = SINGLES)},
    {"abs", TAKES("T>T", .scalars = NUMBERS)},
    {"sign", TAKES("T>T", .scalars = NUMBERS & ~(1 << WGSL_U32))},
    {"max min", TAKES("TT>T", .scalars = NUMBERS)},
    {"clamp", TAKES("TTT>T", .scalars = NUMBERS)},
    {"select", TAKES("TTb>T|VVB>V", .scalars = NUMBERS | BOOLS)},
    {"all any", TAKES("T>S", .scalars = BOOLS)},
    {"ldexp", TAKES("TI>T", .scalars = FLOATS)},
    {"frexp", TAKES("T>E", .scalars = FLOATS)},
    {"modf", TAKES("T>F", .scalars = FLOATS)},
    {"length", TAKES("T>S", .scalars = FLOATS)},
    {"distance", TAKES("TT>S", .scalars = FLOATS)},
    {"dot", TAKES("VV>S", .scalars = NUMBERS)},
    {"cross", TAKES("CC>C", .scalars = FLOATS)},
    {"normalize", TAKES("V>V", .scalars = FLOATS)},
    {"reflect", TAKES("VV>V", .scalars = FLOATS)},
    {"refract", TAKES("VVS>V", .scalars = FLOATS)},
    {"faceForward", TAKES("VVV>V", .scalars = FLOATS)},
    {"determinant", TAKES("M>S", .scalars = FLOATS)},
    {"transpose", TAKES("M>W", .scalars = FLOATS)},
    {"countLeadingZeros countOneBits countTrailingZeros firstLeadingBit firstTrailingBit reverseBits",
     TAKES("T>T", .scalars = INTEGERS)},
    {"extractBits", TAKES("Tuu>T", .scalars = INTEGERS)},
    {"insertBits", TAKES("TTuu>T", .scalars = INTEGERS)},
    {"bitcast", .rule = RULE_BITCAST},
    {"pack4x8snorm pack4x8unorm", TAKES("f4>u")},
    {"pack2x16snorm pack2x16unorm pack2x16float", TAKES("f2>u")},
    {"pack4xI8 pack4xI8Clamp", TAKES("i4>u")},
    {"pack4xU8 pack4xU8Clamp", TAKES("u4>u")},
    {"unpack4x8snorm unpack4x8unorm", TAKES("u>f4")},
    {"unpack2x16snorm unpack2x16unorm unpack2x16float", TAKES("u>f2")},
    {"unpack4xI8", TAKES("u>i4")},
    {"unpack4xU8", TAKES("u>u4")},
    {"dot4U8Packed", TAKES("uu>u")},
    {"dot4I8Packed", TAKES("uu>i")},
    {"dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth fwidthCoarse fwidthFine",
     TAKES("T>T", .scalars = SINGLES, .flags = DERIVATIVE)},
    {"textureSample textureSampleBias textureSampleCompare", RULE_TEXTURE, .flags = DERIVATIVE},
    {"textureLoad textureSampleLevel textureSampleGrad textureSampleCompareLevel textureGather "
     "textureGatherCompare textureSampleBaseClampToEdge textureDimensions textureNumLayers "
     "textureNumLevels textureNumSamples",
     RULE_TEXTURE, .flags = BUILTIN_RUNTIME},
    {"textureStore", RULE_TEXTURE, .flags = BUILTIN_RUNTIME | BUILTIN_WRITES},
    {"arrayLength", RULE_POINTER, "P>u", .flags = BUILTIN_RUNTIME},
    {"atomicLoad", RULE_POINTER, "P>S", .flags = ATOMIC},
    {"atomicStore", RULE_POINTER, "PS>", .flags = ATOMIC | BUILTIN_WRITES},
    {"atomicAdd atomicSub atomicMax atomicMin atomicAnd atomicOr atomicXor atomicExchange", RULE_POINTER,
     "PS>S", .flags = ATOMIC | BUILTIN_WRITES},
    {"atomicCompareExchangeWeak", RULE_POINTER, "PSS>X", .flags = ATOMIC | BUILTIN_WRITES},
    {"workgroupUniformLoad", RULE_POINTER, "P>S", .flags = BARRIER},
    {"workgroupBarrier storageBarrier textureBarrier", TAKES(">", .flags = BARRIER)},
    {"subgroupAdd subgroupExclusiveAdd subgroupInclusiveAdd subgroupMul subgroupExclusiveMul "
     "subgroupInclusiveMul subgroupMax subgroupMin subgroupBroadcastFirst quadSwapDiagonal quadSwapX "
     "quadSwapY",
     TAKES("T>T", .scalars = NUMBERS, .flags = SUBGROUP)},
    {"subgroupAnd subgroupOr subgroupXor", TAKES("T>T", .scalars = INTEGERS, .flags = SUBGROUP)},
    {"subgroupAll subgroupAny", TAKES("b>b", .flags = SUBGROUP)},
    {"subgroupBroadcast subgroupShuffle quadBroadcast", TAKES("Tn>T", .scalars = NUMBERS, .flags = SUBGROUP)},
    {"subgroupShuffleDown subgroupShuffleUp subgroupShuffleXor",
     TAKES("Tu>T", .scalars = NUMBERS, .flags = SUBGROUP)},
    {"subgroupBallot", TAKES("b>u4|>u4", .flags = SUBGROUP)},
    {"subgroupElect", TAKES(">b", .flags = SUBGROUP)},
    {"print assert", RULE_LOG, .flags = BUILTIN_RUNTIME},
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
