#include "gpu/format.h"

#define WIDE_CHANNEL_BYTES(type) ((type) == GPU_FLOAT16 ? 2 : 4)
#define CHANNEL_BYTES(type) ((type) == GPU_UNORM8 ? 1 : WIDE_CHANNEL_BYTES(type))
#define FORMAT_INFO(id, name, channels, type, for_schemas)                                                   \
    [GPU_FORMAT_##id] = {name, channels, type, for_schemas, (channels)*CHANNEL_BYTES(type)},

const GpuFormatInfo *gpu_format_info(GpuFormat format) {
    static const GpuFormatInfo formats[GPU_FORMAT_COUNT] = {GPU_FORMATS(FORMAT_INFO)};
    return &formats[format];
}
