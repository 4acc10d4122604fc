// Turns bytes into the text that pages and links carry, and back.
import type { Source } from "./core.ts";

/** A source as JSON can hold it, with each file in base64. */
export type Embedded = Omit<Source, "files"> & { files: Record<string, string> };

export function sourceOf(embedded: Embedded): Source {
    return {
        ...embedded,
        files: new Map(Object.entries(embedded.files).map(([name, base64]) => [name, fromBase64(base64)])),
    };
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
    const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < binary.length; index++) {
        bytes[index] = binary.charCodeAt(index);
    }
    return bytes;
}

export function toBase64Url(bytes: Uint8Array): string {
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
        .replaceAll("+", "-")
        .replaceAll("/", "_")
        .replaceAll("=", "");
}

export async function collect(stream: ReadableStream<Uint8Array>): Promise<Uint8Array<ArrayBuffer>> {
    return new Uint8Array(await new Response(stream).arrayBuffer());
}
