// Reading and editing shared libraries, with patchelf and binutils.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

function lines(program: string, ...words: string[]): string[] {
    return execFileSync(program, words, { encoding: "utf8", maxBuffer: Infinity }).split("\n").filter(Boolean);
}

export const patchelf = (file: string, ...words: string[]): string[] => lines("patchelf", ...words, file);

export function strippedCopy(from: string, to: string): void {
    lines("strip", "--strip-unneeded", "-o", to, from);
}

/** Its functions and data, without the entries that only name a version. */
export function exportedSymbols(file: string): string[] {
    const rows = lines("nm", "--dynamic", "--defined-only", "--portability", file).map((line) => line.split(" "));
    return [...new Set(rows.filter(([, type]) => type !== "A").map(([name]) => name.split("@")[0]))];
}

/** Replaces some text with a shorter one in each C string that holds it, and keeps the file's layout. */
export function replaceInStrings(file: string, old: string, shorter: string): void {
    const bytes = readFileSync(file);
    if (!bytes.includes(old)) {
        return;
    }
    for (let start = bytes.indexOf(old); start >= 0; start = bytes.indexOf(old, start + 1)) {
        const end = bytes.indexOf(0, start);
        const text = bytes.toString("latin1", start, end).replaceAll(Buffer.from(old).toString("latin1"), shorter);
        bytes.fill(0, start, end).write(text, start, "latin1");
    }
    writeFileSync(file, bytes);
}
