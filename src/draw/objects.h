// Short ways to make and use the painter's GPU objects.
#pragma once

#include "gpu/commands.h"
#include "gpu/owner.h"

// A list that ends at its first zero.
#define CODE_PARTS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define HANDLES(...) ((const GpuHandle[]){__VA_ARGS__, 0})

enum { BINDER_MOST_BINDINGS = 5, BINDER_MOST_GROUPS = 8 };

typedef struct Rect {
    uint32_t left, top, width, height;
} Rect;

// The parts follow common.wgsl.
GpuHandle make_shader(GpuOwner *owner, const char *const parts[]);
// The shader library's colours, palette.wgsl and tone.wgsl.
const char *draw_color_code(Arena *arena);
// Declares `Picture`, a storage texture of this format.
const char *draw_picture_code(Arena *arena, GpuFormat format);

GpuHandle make_buffer(GpuOwner *owner, uint64_t size, uint32_t usage);
GpuHandle make_texture(GpuOwner *owner, GpuTextureDesc desc);
GpuHandle make_pipeline(GpuOwner *owner, GpuPipelineDesc desc);
GpuHandle make_kernel(GpuOwner *owner, GpuHandle shader, const char *entry, const GpuHandle layouts[]);

// Entries are numbered by their place.
GpuHandle make_layout(GpuOwner *owner, uint32_t stages, const GpuLayoutEntry *entries, uint32_t count);
#define MAKE_LAYOUT(owner, stages, ...)                                                                      \
    make_layout(owner, stages, (const GpuLayoutEntry[]){__VA_ARGS__},                                        \
                COUNT_OF(((const GpuLayoutEntry[]){__VA_ARGS__})))

// Bind groups of one layout, made when their resources change.
typedef struct Binder {
    GpuOwner owner;
    GpuHandle layout;
    uint32_t capacity, count;
    GpuHandle groups[BINDER_MOST_GROUPS], resources[BINDER_MOST_GROUPS][BINDER_MOST_BINDINGS];
} Binder;

// Everything that a painter owns. Binders and sized objects join it, to be checked and released with it.
typedef struct ObjectPool {
    GpuOwner owner;
    GpuOwner sized; // released whenever the picture's size changes
    LIST(Binder *) binders;
} ObjectPool;

// It keeps up to `capacity` groups.
Binder *make_binder(ObjectPool *pool, GpuHandle layout, uint32_t capacity);
// A binder takes only one set of resources between submits, since a new set may release the old groups.
void binder_bind(GpuCommands *commands, uint32_t index, Binder *binder, const GpuHandle resources[]);
void pool_release_sized(ObjectPool *pool);
void pool_release(ObjectPool *pool);
GpuStatus pool_status(ObjectPool *pool, GpuProblem *problem);

static inline uint32_t divide_rounding_up(uint32_t count, uint32_t each) {
    return count / each + (count % each != 0);
}

// Workgroups of 256 for a kernel that loops over `count` items: from 1 to `most`.
uint32_t workgroups_for(uint32_t count, uint32_t most);

// A render pass of one pipeline, into a picture whose format is known only when it is drawn.
typedef struct ScreenPass {
    GpuPipelineDesc desc;
    GpuHandle pipelines[GPU_FORMAT_COUNT];
} ScreenPass;

// Begins the render pass and sets the pipeline, which is compiled when a format is first met.
void screen_pass_begin(ObjectPool *pool, ScreenPass *pass, GpuCommands *commands, GpuAttachment target,
                       GpuFormat format);
