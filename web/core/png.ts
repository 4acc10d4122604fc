// Makes a stranger's PNG safe to decode. The decoder inflates all that it is given, and a megabyte can hold a
// gigabyte, so it is given only what a picture of the header's size can need.
import { Unzlib } from "fflate";

/** Where the header's fields lie in the file. */
export const HEADER = { width: 16, height: 20, depth: 24, interlace: 28, end: 33 } as const;

/** A chunk's length and type come before its data, and its checksum after. */
const CHUNK = { type: 4, data: 8, overhead: 12 } as const;
/** The chunks that follow the header and bear on the samples, with the most data that each may hold. */
const NEEDED: ReadonlyMap<string, number> = new Map([
    ["PLTE", 768],
    ["tRNS", 256],
    ["IDAT", Infinity],
    ["IEND", 0],
]);
/** Inflating one piece gives at most a thousand times as much. */
const PIECE_BYTES: number = 16 << 10;

function* chunksOf(bytes: Uint8Array): Generator<{ type: string; data: Uint8Array; whole: Uint8Array }> {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at: number = HEADER.end, type = ""; type !== "IEND";) {
        const length = view.getUint32(at);
        const whole = bytes.subarray(at, (at += length + CHUNK.overhead));
        type = String.fromCharCode(...whole.subarray(CHUNK.type, CHUNK.data));
        yield { type, data: whole.subarray(CHUNK.data, CHUNK.data + length), whole };
    }
}

/** The file without its other chunks. Throws if it is cut short, or its rows inflate to more than `mostBytes`. */
export function essentialsOf(bytes: Uint8Array, mostBytes: number): Uint8Array {
    const kept = new Uint8Array(bytes.length);
    let keptBytes: number = HEADER.end;
    let inflatedBytes = 0;
    const inflater = new Unzlib((piece) => {
        if ((inflatedBytes += piece.length) > mostBytes) {
            throw new RangeError("the picture holds more than its header says");
        }
    });
    kept.set(bytes.subarray(0, keptBytes));
    for (const { type, data, whole } of chunksOf(bytes)) {
        if (data.length <= (NEEDED.get(type) ?? -1)) {
            kept.set(whole, keptBytes);
            keptBytes += whole.length;
        }
        for (let at = 0; type === "IDAT" && at < data.length; at += PIECE_BYTES) {
            inflater.push(data.subarray(at, at + PIECE_BYTES));
        }
    }
    return kept.subarray(0, keptBytes);
}
