// Encodes render passes.
#include "gpu/commands.h"
#include "gpu/native/encode.h"

#include <string.h>

static WGPUTextureView attachment_view(Encoder *encoder, GpuHandle handle) {
    const Object *texture = handle ? encoder_use(encoder, handle, KIND_TEXTURE) : NULL;
    return texture ? texture_view(texture, encoder->failure) : NULL;
}

static WGPURenderPassColorAttachment color_attachment(Encoder *encoder, const GpuAttachment *attachment) {
    const float *clear = attachment->clear;
    return (WGPURenderPassColorAttachment){
        .view = attachment_view(encoder, attachment->texture),
        .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
        .resolveTarget = attachment_view(encoder, attachment->resolve),
        .loadOp = attachment->keep ? WGPULoadOp_Load : WGPULoadOp_Clear,
        .storeOp = attachment->discard ? WGPUStoreOp_Discard : WGPUStoreOp_Store,
        .clearValue = {clear[0], clear[1], clear[2], clear[3]},
    };
}

void render_begin(Encoder *encoder, Command command) {
    GpuRenderPass pass;
    memcpy(&pass, command + 1, sizeof pass);
    WGPURenderPassColorAttachment colors[] = {color_attachment(encoder, &pass.colors[0]),
                                              color_attachment(encoder, &pass.colors[1])};
    WGPURenderPassColorAttachment like_color = color_attachment(encoder, &pass.depth);
    WGPURenderPassDepthStencilAttachment depth = {.view = like_color.view,
                                                  .depthLoadOp = like_color.loadOp,
                                                  .depthStoreOp = like_color.storeOp,
                                                  .depthClearValue = pass.depth.clear[0]};
    const Object *timed = encoder->timestamps;
    WGPURenderPassTimestampWrites times = {timed ? timed->raw : NULL, encoder->timestamp_index,
                                           encoder->timestamp_index + 1};
    WGPURenderPassDescriptor desc = {
        .colorAttachmentCount = colors[0].view ? 1U + (colors[1].view != NULL) : 0,
        .colorAttachments = colors,
        .depthStencilAttachment = depth.view ? &depth : NULL,
        .timestampWrites = timed ? &times : NULL,
    };
    encoder->timestamps = NULL;
    if (!has_failed(encoder->failure)) {
        encoder->render = wgpuCommandEncoderBeginRenderPass(encoder->raw, &desc);
    }
}

static bool set_indices(Encoder *encoder, WGPURenderPassEncoder pass, GpuHandle indices) {
    const Object *buffer = encoder_use(encoder, indices, KIND_BUFFER);
    if (buffer) {
        wgpuRenderPassEncoderSetIndexBuffer(pass, buffer->raw, WGPUIndexFormat_Uint32, 0, WGPU_WHOLE_SIZE);
    }
    return buffer;
}

void render_add(Encoder *encoder, Command command) {
    WGPURenderPassEncoder pass = encoder->render;
    const Object *object = NULL;
    switch (op_of(command)) {
    case GPU_OP_SET_PIPELINE:
        object = encoder_use(encoder, command[1], KIND_RENDER_PIPELINE);
        if (object) {
            wgpuRenderPassEncoderSetPipeline(pass, object->raw);
        }
        break;
    case GPU_OP_SET_GROUP:
        object = encoder_use(encoder, command[2], KIND_GROUP);
        if (object) {
            wgpuRenderPassEncoderSetBindGroup(pass, command[1], object->raw, length_of(command) - 2,
                                              command + 3);
        }
        break;
    case GPU_OP_DRAW:
        wgpuRenderPassEncoderDraw(pass, command[1], command[2], command[3], command[4]);
        break;
    case GPU_OP_DRAW_INDEXED:
        if (set_indices(encoder, pass, command[1])) {
            wgpuRenderPassEncoderDrawIndexed(pass, command[2], command[3], 0, 0, 0);
        }
        break;
    case GPU_OP_DRAW_INDEXED_INDIRECT:
        object = encoder_use(encoder, command[2], KIND_BUFFER);
        if (object && set_indices(encoder, pass, command[1])) {
            wgpuRenderPassEncoderDrawIndexedIndirect(pass, object->raw, 0);
        }
        break;
    case GPU_OP_DRAW_INDIRECT:
        object = encoder_use(encoder, command[1], KIND_BUFFER);
        if (object) {
            wgpuRenderPassEncoderDrawIndirect(pass, object->raw, command[2]);
        }
        break;
    default:
        refuse(encoder->failure, "a dispatch is inside a render pass");
    }
}

void render_end(Encoder *encoder) {
    if (encoder->render) {
        wgpuRenderPassEncoderEnd(encoder->render);
        RELEASE(wgpuRenderPassEncoderRelease, encoder->render);
        encoder->render = NULL;
    }
}
