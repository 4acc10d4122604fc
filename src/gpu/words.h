// How a command list lies in memory. Each back end reads this layout, the browser's from TypeScript.
//
// A command is one word, `operation | length << 8`, then `length` words of operands.
// A 64-bit operand is two words, the low one first.
#pragma once

enum { GPU_OP_BITS = 8 };

typedef enum GpuOp {
    // The first four belong to the render pass if one is open. Otherwise they open or continue a compute
    // pass.
    GPU_OP_SET_PIPELINE,      // pipeline
    GPU_OP_SET_GROUP,         // index, group, offsets...
    GPU_OP_DISPATCH,          // x, y, z
    GPU_OP_DISPATCH_INDIRECT, // buffer, offset
    // These need an open render pass.
    GPU_OP_DRAW,                  // vertices, instances, first vertex, first instance
    GPU_OP_DRAW_INDEXED,          // indices, count, instances
    GPU_OP_DRAW_INDEXED_INDIRECT, // indices, buffer
    GPU_OP_DRAW_INDIRECT,         // buffer, offset
    // The rest first end any open pass, as does the end of the list.
    GPU_OP_END_PASS,
    GPU_OP_BEGIN_RENDER,           // a GpuRenderPass
    GPU_OP_COPY_BUFFER,            // from, to, from offset (64), to offset (64), size (64)
    GPU_OP_CLEAR_BUFFER,           // buffer
    GPU_OP_COPY_TEXTURE,           // from, to
    GPU_OP_CLEAR_TEXTURE,          // texture
    GPU_OP_COPY_TEXTURE_TO_BUFFER, // texture, first row, rows, buffer
    GPU_OP_TIME_NEXT_PASS,         // timestamps, index
    GPU_OP_RESOLVE_TIMESTAMPS,     // timestamps, count, buffer
} GpuOp;
