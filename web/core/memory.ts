// Reads and writes the WebAssembly core's memory. It never passes 2 GiB, so addresses arrive as positive
// numbers.
import type { Exports } from "./abi.ts";

export class Memory {
    readonly #memory: WebAssembly.Memory;
    readonly #exports: Exports;
    #words: Uint32Array<ArrayBuffer> = new Uint32Array();

    constructor(memory: WebAssembly.Memory, exports: Exports) {
        this.#memory = memory;
        this.#exports = exports;
    }

    /** Valid until the next allocation: growth empties every view. */
    get words(): Uint32Array<ArrayBuffer> {
        return this.#words.length ? this.#words : (this.#words = new Uint32Array(this.#memory.buffer));
    }

    bytes(at: number, size?: number): Uint8Array<ArrayBuffer> {
        return new Uint8Array(this.words.buffer, at, size);
    }

    get view(): DataView {
        return new DataView(this.words.buffer);
    }

    u32(at: number): number {
        return this.words[at >> 2];
    }

    u64(at: number): number {
        return this.u32(at) + this.u32(at + 4) * 2 ** 32;
    }

    setU32(at: number, value: number): void {
        this.words[at >> 2] = value;
    }

    /** Empty for NULL. */
    string(at: number): string {
        const rest = this.bytes(at);
        return at ? new TextDecoder().decode(rest.subarray(0, rest.indexOf(0))) : "";
    }

    allocate(size: number): number {
        return allocated(size < 2 ** 31 ? this.#exports.malloc(size) : 0);
    }

    /** A copy with a zero byte after it, for the caller to free. */
    put(content: Uint8Array | string): number {
        const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
        const at = this.allocate(bytes.length + 1);
        this.bytes(at).set(bytes);
        this.bytes(at)[bytes.length] = 0;
        return at;
    }

    free(at: number): void {
        this.#exports.free(at);
    }

    /** Lends copies for the length of a call; `null` and `undefined` become NULL. */
    lend<Result>(
        contents: (Uint8Array | string | null | undefined)[],
        use: (...addresses: number[]) => Result,
    ): Result {
        const addresses = contents.map((content) =>
            content === undefined || content === null ? 0 : this.put(content),
        );
        const result = use(...addresses);
        addresses.forEach((at) => this.free(at));
        return result;
    }
}

/** Running out of memory in the page's hands ends an instance just as it does in the core's. */
export function allocated(address: number): number {
    if (!address) {
        throw new WebAssembly.RuntimeError("out of memory");
    }
    return address;
}
