// From a picture in linear light to one for the display: bloom, exposure, tone map, vignette and dither.
#pragma once

#include "draw/draw.h"
#include "draw/kit.h"

typedef struct Finish Finish;

// Unless it `keeps_alpha`, the result is opaque.
Finish *finish_create(Kit *kit, bool keeps_alpha);
void finish_resize(Finish *finish);
// `light` is an RGBA16FLOAT texture of the scene's size.
void finish_record(Finish *finish, const PaintScene *scene, GpuHandle light, GpuCommands *commands,
                   GpuHandle target, GpuFormat format);
