// A simulation's files as one run of bytes, for links and the gallery: a line of JSON that lists each name and
// size, and then the contents.
import type { Files } from "../core/core.ts";

export const MAX_FILES: number = 256;

const MARKED_ENCODINGS: Readonly<Record<string, string>> = { "255,254": "utf-16le", "254,255": "utf-16be" };

export const encodeText = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
/** UTF-8, unless a byte-order mark says UTF-16. */
export const decodeText = (bytes?: Uint8Array): string =>
    new TextDecoder(MARKED_ENCODINGS[String(bytes?.subarray(0, 2).join())]).decode(bytes);
export const isText = (name: string): boolean => /\.(ts|js|wgsl|md|json|csv|txt)$/i.test(name);
export const isSource = (name: string): boolean => /\.(ts|js|wgsl)$/i.test(name);
export const schemaOf = (files: Files): string | undefined =>
    ["schema.ts", "schema.js"].find((name) => files.has(name));

/** Such a name stays in its folder when it is unzipped, and is no hidden file that some tool would act on. */
export function isSafeName(name: string): boolean {
    return name.length <= 240 && name.split("/").every((part) => /^(?![. ])[^\\:*?"<>|\p{C}]+$/u.test(part));
}

export function pack(files: Files): Blob {
    return new Blob([
        `${JSON.stringify([...files].map(([name, bytes]) => [name, bytes.length]))}\n`,
        ...files.values(),
    ]);
}

/** Throws at anything that `pack` could not have made. */
export function unpack(bytes: Uint8Array<ArrayBuffer>): Files {
    let at = bytes.indexOf(0x0a) + 1;
    const list: [unknown, number][] = JSON.parse(decodeText(bytes.subarray(0, at)));
    const files = new Map<string, Uint8Array<ArrayBuffer>>();
    for (const [name, size] of list) {
        if (
            typeof name !== "string" ||
            !isSafeName(name) ||
            !Number.isInteger(size) ||
            size < 0 ||
            files.size === MAX_FILES
        ) {
            throw new TypeError("the list of files is wrong");
        }
        files.set(name, bytes.slice(at, (at += size)));
    }
    if (at !== bytes.length) {
        throw new TypeError("the files have the wrong length");
    }
    return files;
}
