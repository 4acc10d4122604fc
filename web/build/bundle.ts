// Bundles a script or a style sheet for a page, with esbuild.
import { join } from "node:path";
import { buildSync } from "esbuild";

export const ROOT: string = join(import.meta.dirname, "../..");

/** A script or a style sheet with all that it imports. */
export function bundle(entry: string): string {
    const options = { bundle: true, minify: true, write: false, format: "iife", logLevel: "warning" } as const;
    return buildSync({ ...options, external: ["*.svg"], entryPoints: [join(ROOT, entry)] }).outputFiles[0].text;
}
