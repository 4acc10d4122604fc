// A pass that sets every pixel of a picture: by compute where the picture allows it, since a data-centre GPU
// runs fragment shaders on only a few of its cores.
#pragma once

#include "draw/objects.h"

typedef struct Destination {
    GpuHandle texture;
    GpuFormat format;
    uint32_t width, height;
    bool is_storage;
} Destination;

typedef struct Output {
    ObjectPool *pool;
    GpuFormat stored_format;
    GpuHandle store;
    ScreenPass draw;
    Binder *inputs, *picture;
} Output;

// `code` supplies what output.wgsl calls, and its group 0 has this layout.
Output output_create(ObjectPool *pool, const char *code, GpuHandle layout, GpuFormat stored_format);
void output_record(Output *output, const GpuHandle inputs[], Destination to, GpuCommands *commands);
