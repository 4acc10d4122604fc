// Walks a command list (src/gpu/words.h) where it lies in the core's memory.
import { C, STRUCTS } from "../core/abi.ts";
import { type Objects, Refusal, type Texture, viewOf } from "./objects.ts";
import { boxes, paddedRowBytes } from "./rows.ts";

const ZEROS_BYTES: number = 4 << 20;
const OP_MASK: number = (1 << C.GPU_OP_BITS) - 1;

/** A list never gives a pass the commands of the other kind. */
type Pass = Omit<GPUComputePassEncoder, "__brand"> & Omit<GPURenderPassEncoder, "__brand">;
type Attachment = GPURenderPassColorAttachment & { clearValue: number[] };

export class Encoder {
    readonly #device: GPUDevice;
    readonly #objects: Objects;
    #zeros?: GPUBuffer;
    #timestampWrites?: GPUComputePassTimestampWrites;

    constructor(device: GPUDevice, objects: Objects) {
        this.#device = device;
        this.#objects = objects;
    }

    /** Each command's operands follow `words[at]`. */
    encode(words: Uint32Array<ArrayBuffer>): GPUCommandBuffer {
        const encoder = this.#device.createCommandEncoder();
        let pass: Pass | undefined;
        this.#timestampWrites = undefined;
        for (let at = 0; at < words.length; at += 1 + (words[at] >>> C.GPU_OP_BITS)) {
            const op = words[at] & OP_MASK;
            if (op < C.GPU_OP_END_PASS) {
                pass ??= encoder.beginComputePass({ timestampWrites: this.#takeTimestampWrites() }) as unknown as Pass;
                this.#inPass(pass, op, words, at);
            } else {
                pass?.end();
                pass =
                    op === C.GPU_OP_BEGIN_RENDER
                        ? (this.#beginRender(encoder, words, at) as unknown as Pass)
                        : undefined;
                this.#betweenPasses(encoder, op, words, at);
            }
        }
        pass?.end();
        return encoder.finish();
    }

    #takeTimestampWrites(): GPUComputePassTimestampWrites | undefined {
        const writes = this.#timestampWrites;
        this.#timestampWrites = undefined;
        return writes;
    }

    #inPass(pass: Pass, op: number, words: Uint32Array<ArrayBuffer>, at: number): void {
        const objects = this.#objects;
        switch (op) {
            case C.GPU_OP_SET_GROUP:
                return pass.setBindGroup(
                    words[at + 1],
                    objects.submit<GPUBindGroup>(words[at + 2]),
                    words,
                    at + 3,
                    (words[at] >>> C.GPU_OP_BITS) - 2,
                );
            case C.GPU_OP_DISPATCH:
                return pass.dispatchWorkgroups(words[at + 1], words[at + 2], words[at + 3]);
            case C.GPU_OP_SET_PIPELINE:
                return pass.setPipeline(objects.submit<GPUComputePipeline>(words[at + 1]));
            case C.GPU_OP_DISPATCH_INDIRECT:
                return pass.dispatchWorkgroupsIndirect(objects.submit(words[at + 1]), words[at + 2]);
            case C.GPU_OP_DRAW:
                return pass.draw(words[at + 1], words[at + 2], words[at + 3], words[at + 4]);
            case C.GPU_OP_DRAW_INDEXED:
                pass.setIndexBuffer(objects.submit(words[at + 1]), "uint32");
                return pass.drawIndexed(words[at + 2], words[at + 3]);
            case C.GPU_OP_DRAW_INDEXED_INDIRECT:
                pass.setIndexBuffer(objects.submit(words[at + 1]), "uint32");
                return pass.drawIndexedIndirect(objects.submit(words[at + 2]), 0);
            case C.GPU_OP_DRAW_INDIRECT:
                return pass.drawIndirect(objects.submit(words[at + 1]), words[at + 2]);
        }
    }

    #betweenPasses(encoder: GPUCommandEncoder, op: number, words: Uint32Array, at: number): void {
        const object = <Raw>(operand: number): Raw => this.#objects.submit<Raw>(words[at + operand]);
        const wide = (operand: number): number => words[at + operand] + words[at + operand + 1] * 2 ** 32;
        switch (op) {
            case C.GPU_OP_END_PASS:
            case C.GPU_OP_BEGIN_RENDER:
                return;
            case C.GPU_OP_COPY_BUFFER:
                return encoder.copyBufferToBuffer(object(1), wide(3), object(2), wide(5), wide(7));
            case C.GPU_OP_CLEAR_BUFFER:
                return encoder.clearBuffer(object(1));
            case C.GPU_OP_COPY_TEXTURE: {
                const { texture } = object<Texture>(1);
                const size = [texture.width, texture.height, texture.depthOrArrayLayers];
                return encoder.copyTextureToTexture({ texture }, { texture: object<Texture>(2).texture }, size);
            }
            case C.GPU_OP_CLEAR_TEXTURE:
                return this.#clearTexture(encoder, object(1));
            case C.GPU_OP_COPY_TEXTURE_TO_BUFFER: {
                const bytesPerRow = paddedRowBytes(object(1));
                for (const { corner, size, done } of boxes(object(1), words[at + 2], words[at + 3])) {
                    encoder.copyTextureToBuffer(
                        corner,
                        { buffer: object(4), offset: done * bytesPerRow, bytesPerRow, rowsPerImage: size[1] },
                        size,
                    );
                }
                return;
            }
            case C.GPU_OP_TIME_NEXT_PASS:
                this.#timestampWrites = {
                    querySet: object(1),
                    beginningOfPassWriteIndex: words[at + 2],
                    endOfPassWriteIndex: words[at + 2] + 1,
                };
                return;
            case C.GPU_OP_RESOLVE_TIMESTAMPS:
                return encoder.resolveQuerySet(object(1), 0, words[at + 2], object(3), 0);
            default:
                throw new Refusal(`there is no command ${op}`);
        }
    }

    #clearTexture(encoder: GPUCommandEncoder, target: Texture): void {
        const buffer = (this.#zeros ??= this.#device.createBuffer({
            size: ZEROS_BYTES,
            usage: GPUBufferUsage.COPY_SRC,
        }));
        const bytesPerRow = paddedRowBytes(target);
        const rows = target.texture.height * target.texture.depthOrArrayLayers;
        for (const { corner, size } of boxes(target, 0, rows, Math.floor(ZEROS_BYTES / bytesPerRow))) {
            encoder.copyBufferToTexture({ buffer, bytesPerRow, rowsPerImage: size[1] }, corner, size);
        }
    }

    #attachment(words: Uint32Array<ArrayBuffer>, at: number): Attachment | undefined {
        const fields = STRUCTS.GpuAttachment;
        const word = (offset: number): number => words[at + offset / 4];
        const view = (offset: number): GPUTextureView => viewOf(this.#objects.submit(word(offset)));
        return word(fields.texture)
            ? {
                  view: view(fields.texture),
                  resolveTarget: word(fields.resolve) ? view(fields.resolve) : undefined,
                  loadOp: word(fields.keep) ? "load" : "clear",
                  storeOp: word(fields.discard) ? "discard" : "store",
                  clearValue: [...new Float32Array(words.buffer, words.byteOffset + 4 * at + fields.clear, 4)],
              }
            : undefined;
    }

    #beginRender(encoder: GPUCommandEncoder, words: Uint32Array<ArrayBuffer>, at: number): GPURenderPassEncoder {
        const { colors, depth: depthOffset } = STRUCTS.GpuRenderPass;
        const attachment = (offset: number): Attachment | undefined => this.#attachment(words, at + 1 + offset / 4);
        const depth = attachment(depthOffset);
        return encoder.beginRenderPass({
            colorAttachments: [colors, colors + STRUCTS.GpuAttachment.sizeof].flatMap(
                (offset) => attachment(offset) ?? [],
            ),
            depthStencilAttachment: depth && {
                view: depth.view,
                depthLoadOp: depth.loadOp,
                depthStoreOp: depth.storeOp,
                depthClearValue: depth.clearValue[0],
            },
            timestampWrites: this.#takeTimestampWrites(),
        });
    }
}
