// Shaders, layouts and pipelines, each made only once, however many painters and reloads ask for it.
#pragma once

#include "base/map.h"
#include "gpu/owner.h"

typedef struct GpuCache {
    GpuOwner owner;
    Map by_recipe;
    LIST(struct GpuCached *) entries;
} GpuCache;

// An empty cache. Release it with gpu_owner_release on its `owner`.
GpuCache gpu_cache(Gpu *gpu, Arena *arena);
// Shares what another cache holds.
void gpu_cache_inherit(GpuCache *cache, const GpuCache *earlier);

// As gpu_create_shader and the like, for `owner`, and through its cache if it has one.
GpuHandle gpu_cached_shader(GpuOwner *owner, const char *wgsl);
GpuHandle gpu_cached_layout(GpuOwner *owner, const GpuLayoutEntry *entries, uint32_t count);
// The pipeline's shader and layouts must come from the same cache, so that their handles keep their meaning.
GpuHandle gpu_cached_pipeline(GpuOwner *owner, const GpuPipelineDesc *desc);
