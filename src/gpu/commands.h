// A flat list of GPU commands, so that a whole batch crosses the seam in one call.
//
// The back end opens a compute pass at the first dispatch and keeps it until a command needs it closed.
// Setting a pipeline or group that is already set records nothing.
#pragma once

#include "base/arena.h"
#include "gpu/gpu.h"

typedef struct GpuBoundGroup {
    GpuHandle group;
    uint32_t offsets[GPU_MAX_OFFSETS];
} GpuBoundGroup;

// Start one as (GpuCommands){.gpu = gpu, .arena = arena}.
typedef struct GpuCommands {
    Gpu *gpu;
    Arena *arena;
    LIST(uint32_t) words;
    size_t render_at; // where the latest render pass's operands lie among the words
    GpuHandle pipeline;
    GpuBoundGroup groups[GPU_MAX_GROUPS];
} GpuCommands;

// Submits and empties the list; does nothing if it is empty.
void gpu_cmd_submit(GpuCommands *commands);

// For compute and render alike. Set the pipeline and all its groups before each dispatch or draw.
void gpu_cmd_set_pipeline(GpuCommands *commands, GpuHandle pipeline);
// `offsets` go in order of binding number.
void gpu_cmd_set_group(GpuCommands *commands, uint32_t index, GpuHandle group, const uint32_t *offsets,
                       uint32_t offset_count);

void gpu_cmd_dispatch(GpuCommands *commands, uint32_t x, uint32_t y, uint32_t z);
void gpu_cmd_dispatch_indirect(GpuCommands *commands, GpuHandle buffer, uint32_t offset);

void gpu_cmd_copy_buffer(GpuCommands *commands, GpuHandle from, uint64_t from_offset, GpuHandle to,
                         uint64_t to_offset, uint64_t size);
void gpu_cmd_clear_buffer(GpuCommands *commands, GpuHandle buffer);
// Whole textures of one size and format.
void gpu_cmd_copy_texture(GpuCommands *commands, GpuHandle from, GpuHandle to);
// To zero. Needs GPU_TEXTURE_COPY.
void gpu_cmd_clear_texture(GpuCommands *commands, GpuHandle texture);
// Rows as gpu_write_texture counts them, each padded to GPU_ROW_ALIGNMENT, to the start of the buffer.
void gpu_cmd_copy_texture_to_buffer(GpuCommands *commands, GpuHandle texture, uint32_t first_row,
                                    uint32_t rows, GpuHandle buffer);

typedef struct GpuAttachment {
    GpuHandle texture;
    GpuHandle resolve; // where multiple samples are averaged to, or 0
    uint32_t keep;     // start from its contents rather than from `clear`
    uint32_t discard;  // nothing needs its contents after the pass
    float clear[4];    // for depth, the first
} GpuAttachment;

typedef struct GpuRenderPass {
    GpuAttachment colors[2];
    GpuAttachment depth;
} GpuRenderPass;

void gpu_cmd_begin_render(GpuCommands *commands, const GpuRenderPass *pass);
// Ends the open render pass with all that it has drawn kept. Returns the pass that goes on from there.
GpuRenderPass gpu_cmd_suspend_render(GpuCommands *commands);
void gpu_cmd_draw(GpuCommands *commands, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
                  uint32_t first_instance);
// 32-bit indices.
void gpu_cmd_draw_indexed(GpuCommands *commands, GpuHandle indices, uint32_t count, uint32_t instances);
void gpu_cmd_draw_indexed_indirect(GpuCommands *commands, GpuHandle indices, GpuHandle buffer);
void gpu_cmd_draw_indirect(GpuCommands *commands, GpuHandle buffer, uint32_t offset);
// Ends the render pass, or the compute pass if one is open.
void gpu_cmd_end_pass(GpuCommands *commands);

// Ends an open compute pass. The next pass writes timestamp `index` as it begins and `index + 1` as it ends.
void gpu_cmd_time_next_pass(GpuCommands *commands, GpuHandle timestamps, uint32_t index);
// The first `count`, as 64-bit ticks, to the start of the buffer.
void gpu_cmd_resolve_timestamps(GpuCommands *commands, GpuHandle timestamps, uint32_t count,
                                GpuHandle buffer);
