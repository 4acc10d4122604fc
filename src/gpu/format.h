// The texture formats that Orrery knows.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum GpuChannelType { GPU_UNORM8, GPU_FLOAT16, GPU_FLOAT32, GPU_UINT32, GPU_SINT32 } GpuChannelType;

// id, WebGPU's name, channels, their type, whether a schema may ask for it (it can be both sampled and
// stored)
#define GPU_FORMATS(X)                                                                                       \
    X(RGBA8UNORM, "rgba8unorm", 4, GPU_UNORM8, true)                                                         \
    X(RGBA16FLOAT, "rgba16float", 4, GPU_FLOAT16, true)                                                      \
    X(R32FLOAT, "r32float", 1, GPU_FLOAT32, true)                                                            \
    X(RG32FLOAT, "rg32float", 2, GPU_FLOAT32, true)                                                          \
    X(RGBA32FLOAT, "rgba32float", 4, GPU_FLOAT32, true)                                                      \
    X(R32UINT, "r32uint", 1, GPU_UINT32, true)                                                               \
    X(RG32UINT, "rg32uint", 2, GPU_UINT32, true)                                                             \
    X(RGBA32UINT, "rgba32uint", 4, GPU_UINT32, true)                                                         \
    X(R32SINT, "r32sint", 1, GPU_SINT32, true)                                                               \
    X(RG32SINT, "rg32sint", 2, GPU_SINT32, true)                                                             \
    X(RGBA32SINT, "rgba32sint", 4, GPU_SINT32, true)                                                         \
    X(BGRA8UNORM, "bgra8unorm", 4, GPU_UNORM8, false)                                                        \
    X(R16FLOAT, "r16float", 1, GPU_FLOAT16, false)                                                           \
    X(DEPTH32FLOAT, "depth32float", 1, GPU_FLOAT32, false)

#define GPU_FORMAT_ID(id, name, channels, type, for_schemas) GPU_FORMAT_##id,
typedef enum GpuFormat { GPU_FORMAT_NONE, GPU_FORMATS(GPU_FORMAT_ID) GPU_FORMAT_COUNT } GpuFormat;

typedef struct GpuFormatInfo {
    const char *name;
    uint32_t channels;
    GpuChannelType type;
    bool for_schemas;
    uint32_t texel_bytes;
} GpuFormatInfo;

// The result is static.
const GpuFormatInfo *gpu_format_info(GpuFormat format);
