// A pass that sets every pixel of a picture: by compute where the picture allows it, since a data-centre GPU
// runs fragment shaders on only a few of its cores.
#pragma once

#include "draw/objects.h"

// The texture that a pass writes, with its size in pixels.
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

// Makes the pass. `code` supplies the functions that output.wgsl calls, and its group 0 has this layout.
Output output_create(ObjectPool *pool, const char *code, GpuHandle layout, GpuFormat stored_format);
// Records the pass, with `inputs`, which end with 0, as its group 0.
void output_record(Output *output, const GpuHandle inputs[], Destination to, GpuCommands *commands);
