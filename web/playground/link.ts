// Packs a simulation into the fragment of an address, which a browser never sends to a server, and unpacks
// it.
import { collect, fromBase64, toBase64Url } from "../core/bytes.ts";
import type { Files } from "../core/core.ts";
import type { ScreenState } from "../panel/protocol.ts";
import { asScreenState } from "../panel/screen.ts";
import { decodeText, encodeText, pack, unpack } from "./folder.ts";

const MAX_UNPACKED_BYTES: number = 8 << 20;
/** Well within what browsers take as an address. */
const MAX_PACKED_BYTES: number = 512 << 10;
/** Inflating one piece gives at most a thousand times as much. */
const PIECE_BYTES: number = 1024;

class TooLarge extends Error {
    constructor() {
        super("A link holds at most 8 MiB of files, and 512 KiB once they are compressed.");
    }
}

const DAMAGED: string = "This link is damaged, or was cut short on its way. Ask for it again, whole.";

export async function toLink(files: Files): Promise<string> {
    const plain = pack(files);
    const packed =
        plain.size <= MAX_UNPACKED_BYTES &&
        (await collect(plain.stream().pipeThrough(new CompressionStream("deflate"))));
    if (!packed || packed.length > MAX_PACKED_BYTES) {
        throw new TooLarge();
    }
    return toBase64Url(packed);
}

function inflate(packed: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>> {
    let [read, size] = [0, 0];
    const pieces = new ReadableStream<BufferSource>({
        pull: (output) =>
            read < packed.length ? output.enqueue(packed.subarray(read, (read += PIECE_BYTES))) : output.close(),
    });
    const bound = new TransformStream<Uint8Array, Uint8Array>({
        transform: (piece, output) =>
            (size += piece.length) > MAX_UNPACKED_BYTES ? output.terminate() : output.enqueue(piece),
    });
    return collect(pieces.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bound)).then((bytes) =>
        size > MAX_UNPACKED_BYTES ? Promise.reject(new TooLarge()) : bytes,
    );
}

/** Rejects with a sentence for the user. */
export async function fromLink(link: string): Promise<Files> {
    try {
        return unpack(await inflate(fromBase64(link)));
    } catch (error) {
        throw error instanceof TooLarge ? error : new Error(DAMAGED);
    }
}

export const screenToLink = (screen: ScreenState): string => toBase64Url(encodeText(JSON.stringify(screen)));

/** Throws a sentence for the user. */
export function screenFromLink(link: string): ScreenState {
    try {
        const screen = asScreenState(JSON.parse(decodeText(fromBase64(link))));
        if (screen) {
            return screen;
        }
    } catch {
        // It is no base64, or no JSON.
    }
    throw new Error(DAMAGED);
}
