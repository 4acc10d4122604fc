// The two ways out of the playground: a link, and a folder that runs natively.
import { zipSync } from "fflate";
import { button, copyButton, element } from "../panel/dom.ts";
import { fileStem, saveFile } from "../player/save.ts";
import { toLink } from "./link.ts";
import { plain, primary } from "./page.ts";
import type { Project } from "./project.ts";

export function download({ title, files }: Project): void {
    const folder = fileStem(title);
    const zip = zipSync(Object.fromEntries([...files].map(([name, bytes]) => [`${folder}/${name}`, bytes])));
    saveFile(`${folder}.zip`, new Blob([zip as Uint8Array<ArrayBuffer>], { type: "application/zip" }));
}

export async function share({ files }: Project, parent: HTMLElement): Promise<void> {
    const dialog = element("dialog", { "aria-label": "Share" }, element("h2", {}, "Share"));
    const buttons = element("div", {}, plain(button("Close", () => dialog.close())));
    try {
        const address = new URL(`#/link/${await toLink(files)}`, location.href).href;
        const field = element("input", { readonly: "", value: address, "aria-label": "The link" });
        field.addEventListener("focus", () => field.setSelectionRange(0, address.length, "backward"));
        dialog.append(
            element(
                "p",
                {},
                "The link holds all the files as they are now. Nothing is uploaded, and later edits do not change it.",
            ),
            field,
        );
        buttons.append(primary(copyButton("Copy the link", () => address)));
        buttons.lastElementChild?.setAttribute("autofocus", "");
    } catch (error) {
        dialog.append(element("p", {}, `${(error as Error).message} Download this one instead.`));
    }
    dialog.append(buttons);
    dialog.addEventListener("close", () => dialog.remove());
    parent.appendChild(dialog).showModal();
}
