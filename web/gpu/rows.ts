// Splits a texture's rows, as gpu_write_texture counts them, into boxes that one copy can cover.
import { C } from "../core/abi.ts";
import type { Texture } from "./objects.ts";

export interface Box {
    corner: GPUTexelCopyTextureInfo;
    size: [number, number, number];
    /** Rows before this box. */
    done: number;
}

export function* boxes({ texture }: Texture, first: number, count: number, most: number = count): Generator<Box> {
    const { width, height } = texture;
    for (let done = 0; done < count;) {
        const [y, z] = [(first + done) % height, Math.floor((first + done) / height)];
        const rows = Math.min(count - done, most);
        const size: Box["size"] =
            y === 0 && rows >= height
                ? [width, height, Math.floor(rows / height)]
                : [width, Math.min(rows, height - y), 1];
        yield { corner: { texture, origin: [0, y, z] }, size, done };
        done += size[1] * size[2];
    }
}

export function paddedRowBytes({ rowBytes }: Texture): number {
    return Math.ceil(rowBytes / C.GPU_ROW_ALIGNMENT) * C.GPU_ROW_ALIGNMENT;
}
