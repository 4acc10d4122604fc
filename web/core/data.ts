// Turns a data file into what the core reads (orr_data), and decodes pictures for it. The browser's own
// decoder would round a picture's 16-bit samples and multiply its colours by their alpha.
import { decode, type DecodedPng, hasPngSignature } from "fast-png";
import { essentialsOf, HEADER } from "./png.ts";

export interface DataFile {
    size: number;
    /** Of a picture, else 0. */
    width: number;
    height: number;
    bits: number;
    /** Undefined for a picture that cannot be decoded. */
    read(): Uint8Array | undefined;
}

/** Samples of fewer than 8 bits share bytes, and each row starts a new one. */
function sampleAt({ data, depth, width, channels }: DecodedPng, pixel: number, channel: number): number {
    if (depth >= 8) {
        return data[pixel * channels + channel];
    }
    const bit = (pixel % width) * depth;
    const byte = data[Math.floor(pixel / width) * Math.ceil((width * depth) / 8) + (bit >> 3)];
    return (byte >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
}

function toRgba(png: DecodedPng): Uint8Array {
    const { width, height, channels, depth, transparency } = png;
    const palette = channels === 1 ? png.palette : undefined;
    const [most, sampleBytes] = depth === 16 ? [0xffff, 2] : [0xff, 1];
    const scale = most / (2 ** depth - 1);
    const rgba = new Uint8Array(width * height * 4 * sampleBytes);
    for (let pixel = 0, at = 0; pixel < width * height; pixel++) {
        const entry = palette?.[sampleAt(png, pixel, 0)];
        const isKeyed = transparency?.every((key, channel) => key === sampleAt(png, pixel, channel));
        const alpha = entry
            ? (entry[3] ?? most)
            : channels % 2 === 0
              ? sampleAt(png, pixel, channels - 1)
              : isKeyed
                ? 0
                : most;
        for (let channel = 0; channel < 4; channel++) {
            const value =
                channel === 3 ? alpha : (entry?.[channel] ?? scale * sampleAt(png, pixel, channels < 3 ? 0 : channel));
            rgba[at] = value >> 8;
            rgba[(at += sampleBytes) - 1] = value;
        }
    }
    return rgba;
}

function decodePicture(bytes: Uint8Array, size: number): Uint8Array | undefined {
    try {
        // The decoder misreads these.
        const isUnreadable = bytes[HEADER.interlace] !== 0 && bytes[HEADER.depth] < 8;
        // Each row starts with a byte that names its filter, and a row may be one pixel of four bytes.
        return isUnreadable ? undefined : toRgba(decode(essentialsOf(bytes, 1.25 * size), { checkCrc: true }));
    } catch {
        return undefined;
    }
}

/** A picture is decoded at its first read, by when its size is known to be the resource's. */
export function openData(bytes: Uint8Array): DataFile {
    if (!hasPngSignature(bytes)) {
        return { size: bytes.length, width: 0, height: 0, bits: 0, read: () => bytes };
    }
    const header = new DataView(new Uint8Array(Array.from({ length: HEADER.end }, (_, index) => bytes[index])).buffer);
    const [width, height, bits] = [
        header.getUint32(HEADER.width),
        header.getUint32(HEADER.height),
        bytes[HEADER.depth] === 16 ? 16 : 8,
    ];
    const size = (width * height * bits) / 2;
    let pixels: Uint8Array | undefined;
    return { size, width, height, bits, read: () => (pixels ??= decodePicture(bytes, size)) };
}
