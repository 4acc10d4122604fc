// Undoing changes to the files: the last one at once, or any from the list of them all.
import { button, element } from "../panel/dom.ts";
import { notify } from "../panel/notice.ts";
import { showDialog } from "./dialogs.ts";
import { momentOf, plain } from "./page.ts";
import type { Project } from "./project.ts";
import { type Bytes, changesBackTo } from "./versions.ts";

const undoing = (count: number): string => (count > 1 ? `Undid ${count} changes` : "Undid a change");

/** Makes a change and tells of it, with a button that undoes it. False if it changed nothing. */
export function changeAndTell(project: Project, label: string, changes: Iterable<[string, Bytes | undefined]>): boolean {
    const before = project.change(label, changes);
    if (before.size) {
        notify(`${label}.`, false, () => project.change(undoing(1), before));
    }
    return before.size > 0;
}

export function showHistory(project: Project): void {
    const { versions } = project;
    const rows = versions.map(({ label, time }, index) => {
        const goBack = (): void => {
            dialog.close();
            if (!changeAndTell(project, undoing(index + 1), changesBackTo(versions, index))) {
                notify("The files are already as they were then.");
            }
        };
        const what = element("div", {}, element("strong", {}, label), element("span", {}, momentOf(time)));
        return element("li", {}, what, plain(button(index ? "Undo back to here" : "Undo", goBack)));
    });
    const explanation = rows.length
        ? "Undo puts the files back as they were before that change. Nothing is lost by it: it is listed here too."
        : "Nothing has been changed yet. Each edit, paste and deletion will be listed here, and can be undone.";
    const content = [element("p", {}, explanation), element("ol", { class: "versions" }, ...rows)];
    const dialog = showDialog("History", content, "Close");
}
