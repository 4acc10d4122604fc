#include "gpu/cache.h"

#include "base/text.h"

#include <string.h>

// A long session of editing starts afresh now and then, rather than keep all that it ever drew with.
enum { MAX_INHERITED = 256 };

typedef struct GpuCached {
    const char *recipe;
    size_t length;
    GpuHandle handle;
} GpuCached;

GpuCache gpu_cache(Gpu *gpu, Arena *arena) {
    return (GpuCache){.owner = {.gpu = gpu, .arena = arena}, .by_recipe = {.arena = arena}};
}

static void keep(GpuCache *cache, GpuCached made) {
    GpuCached *entry = ARENA_NEW(cache->owner.arena, GpuCached);
    *entry = made;
    map_put(&cache->by_recipe, made.recipe, made.length, entry);
    LIST_ADD(cache->owner.arena, cache->entries, entry);
    gpu_share(&cache->owner, made.handle);
}

void gpu_cache_inherit(GpuCache *cache, const GpuCache *earlier) {
    for (size_t i = 0; earlier->entries.count <= MAX_INHERITED && i < earlier->entries.count; i++) {
        GpuCached entry = *earlier->entries.items[i];
        entry.recipe = arena_copy(cache->owner.arena, entry.recipe, entry.length);
        keep(cache, entry);
    }
}

static Text recipe_of(const GpuOwner *owner, const char *kind, const void *bytes, size_t length) {
    Text recipe = {.arena = owner->cache ? owner->cache->owner.arena : owner->arena};
    text_add(&recipe, kind);
    text_add_bytes(&recipe, bytes, length);
    return recipe;
}

static GpuHandle share_known(GpuOwner *owner, const Text *recipe) {
    const GpuCached *known =
        owner->cache ? map_get(&owner->cache->by_recipe, recipe->bytes, recipe->length) : NULL;
    return known ? gpu_share(owner, known->handle) : 0;
}

static GpuHandle own_new(GpuOwner *owner, const Text *recipe, GpuHandle handle) {
    gpu_own(owner, handle);
    if (owner->cache) {
        keep(owner->cache, (GpuCached){recipe->bytes, recipe->length, handle});
    }
    return handle;
}

GpuHandle gpu_cached_shader(GpuOwner *owner, const char *wgsl) {
    Text recipe = recipe_of(owner, "shader", wgsl, strlen(wgsl));
    GpuHandle known = share_known(owner, &recipe);
    return known ? known : own_new(owner, &recipe, gpu_create_shader(owner->gpu, wgsl));
}

GpuHandle gpu_cached_layout(GpuOwner *owner, const GpuLayoutEntry *entries, uint32_t count) {
    Text recipe = recipe_of(owner, "layout", entries, count * sizeof *entries);
    GpuHandle known = share_known(owner, &recipe);
    return known ? known : own_new(owner, &recipe, gpu_create_layout(owner->gpu, entries, count));
}

GpuHandle gpu_cached_pipeline(GpuOwner *owner, const GpuPipelineDesc *desc) {
    const char *const entries[] = {desc->compute_entry, desc->vertex_entry, desc->fragment_entry};
    GpuPipelineDesc numbers = *desc;
    numbers.compute_entry = numbers.vertex_entry = numbers.fragment_entry = NULL;
    Text recipe = recipe_of(owner, "pipeline", &numbers, sizeof numbers);
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        text_addf(&recipe, " %s", entries[i] ? entries[i] : "");
    }
    GpuHandle known = share_known(owner, &recipe);
    return known ? known : own_new(owner, &recipe, gpu_create_pipeline(owner->gpu, desc));
}
