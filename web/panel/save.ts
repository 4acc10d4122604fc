// Hands a file to the user, as a download.
import { element } from "./dom.ts";

/** A name that any file system takes. */
export function fileStem(title: string): string {
    return (
        title
            .toLowerCase()
            .match(/[\p{L}\p{N}]+/gu)
            ?.join("-")
            .slice(0, 60) ?? "simulation"
    );
}

export function saveFile(name: string, content: Blob): void {
    const href = URL.createObjectURL(content);
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
