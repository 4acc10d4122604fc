// From a picture in linear light to one for the display: bloom, exposure, tone map, vignette and dither.
#pragma once

#include "draw/draw.h"
#include "draw/output.h"

typedef struct Finish Finish;

Finish *finish_create(ObjectPool *pool);
void finish_resize(Finish *finish);
// `light` is an RGBA16FLOAT texture of the same size as `to`.
void finish_record(Finish *finish, const PostSettings *post, GpuHandle light, Destination to,
                   GpuCommands *commands);
