// Post-processing, from a picture in linear light to one for the display: bloom, exposure, tone map, vignette
// and dither.
#pragma once

#include "draw/draw.h"
#include "draw/output.h"

typedef struct Finish Finish;

// The result lasts as long as the pool.
Finish *finish_create(ObjectPool *pool);
// Call it after pool_release_sized, so that the next picture makes its bloom textures anew.
void finish_resize(Finish *finish);
// Records the passes that turn `light`, an RGBA16FLOAT texture of the same size, into `to`.
void finish_record(Finish *finish, const PostSettings *post, GpuHandle light, Destination to,
                   GpuCommands *commands);
