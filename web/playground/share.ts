// The two ways out of the playground: a link, and a folder that runs natively. Both carry what is on screen.
import { type Zippable, zipSync } from "fflate";
import type { Files } from "../core/core.ts";
import { copyButton, element } from "../panel/dom.ts";
import { notify } from "../panel/notice.ts";
import type { ScreenState } from "../panel/protocol.ts";
import { fileStem, saveFile } from "../panel/save.ts";
import { asOptions } from "../panel/screen.ts";
import { showDialog } from "./dialogs.ts";
import { encodeText } from "./folder.ts";
import { screenToLink, toLink } from "./link.ts";
import { primary } from "./page.ts";
import type { Project } from "./project.ts";

const SCRIPT: string = "run-as-shown.sh";
/** A zip file's mark of Unix, and the mode of a regular file that may be run. */
const EXECUTABLE = { os: 3, attrs: 0o100755 * 2 ** 16 } as const;

const isUntouched = ({ preset, seed, constants, settings }: ScreenState): boolean =>
    preset === null && !seed && !constants.length && !settings.length;

function scriptFor(screen: ScreenState): string {
    return `#!/bin/sh
# Runs this simulation with the values and view that it had in the playground. Further options are passed on.
exec orrery run "$(dirname "$0")" ${asOptions(screen)} "$@"
`;
}

export function download({ name, files }: Project, screen: ScreenState | null): void {
    const folder = fileStem(name);
    const entries: Zippable = Object.fromEntries([...files].map(([file, bytes]) => [`${folder}/${file}`, bytes]));
    // One that came in with an earlier download is out of date.
    const hasScript = screen && (!isUntouched(screen) || files.has(SCRIPT));
    if (hasScript) {
        entries[`${folder}/${SCRIPT}`] = [encodeText(scriptFor(screen)), EXECUTABLE];
    }
    saveFile(`${folder}.zip`, new Blob([zipSync(entries) as Uint8Array<ArrayBuffer>], { type: "application/zip" }));
    notify(`Saved ${folder}.zip.${hasScript ? ` Its ${SCRIPT} runs it with these values and this view.` : ""}`);
}

export async function share(files: Files, screen: ScreenState | null): Promise<void> {
    try {
        const shown = screen && !isUntouched(screen) ? `${screenToLink(screen)}/` : "";
        const address = new URL(`#/link/${shown}${await toLink(files)}`, location.href).href;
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
