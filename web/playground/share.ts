// The two ways out of the playground: a link, and a folder that runs natively.
import { zipSync } from "fflate";
import { copyButton, element } from "../panel/dom.ts";
import { fileStem, saveFile } from "../panel/save.ts";
import { showDialog } from "./dialogs.ts";
import { toLink } from "./link.ts";
import { primary } from "./page.ts";
import type { Project } from "./project.ts";

export function download({ name, files }: Project): void {
    const folder = fileStem(name);
    const zip = zipSync(Object.fromEntries([...files].map(([file, bytes]) => [`${folder}/${file}`, bytes])));
    saveFile(`${folder}.zip`, new Blob([zip as Uint8Array<ArrayBuffer>], { type: "application/zip" }));
}

export async function share({ files }: Project): Promise<void> {
    try {
        const address = new URL(`#/link/${await toLink(files)}`, location.href).href;
        const field = element("input", { readonly: "", value: address, "aria-label": "The link" });
        const copy = primary(copyButton("Copy the link", () => address));
        const explanation =
            "The link holds the files, values and view as they are now. Nothing is uploaded, and later edits do not change it.";
        field.addEventListener("focus", () => field.setSelectionRange(0, address.length, "backward"));
        copy.autofocus = true;
        showDialog("Share", [element("p", {}, explanation), field], "Close", copy);
    } catch (error) {
        showDialog("Share", [element("p", {}, `${(error as Error).message} Download this one instead.`)], "Close");
    }
}
