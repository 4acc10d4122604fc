// The gallery's list of saved simulations, and of the deleted ones, which wait there until they are erased.
import { button, element, iconButton, setText } from "../panel/dom.ts";
import { notify } from "../panel/notice.ts";
import { askForSimulationName, showDialog } from "./dialogs.ts";
import { momentOf, plain, primary } from "./page.ts";
import { Project } from "./project.ts";
import { eraseSaved, listSaved, nameOf, type Saved, setDeleted } from "./storage.ts";

function caption(saved: Saved): HTMLElement[] {
    const details = [momentOf(saved.time), saved.lastChange].filter(Boolean).join(" · ");
    return [element("strong", {}, nameOf(saved)), element("span", {}, details)];
}

async function rename(id: string, name: string): Promise<void> {
    const project = await Project.open(id);
    await project.rename(name);
    if (project.problem) {
        throw new Error(project.problem);
    }
}

export class SavedList {
    readonly #saved: HTMLElement = element("ul");
    readonly #deleted: HTMLElement = element("ul");
    readonly #count: HTMLElement = element("summary");
    readonly root: HTMLElement = element(
        "section",
        { class: "saved-list" },
        element("h2", {}, "Saved in this browser"),
        element("div", { class: "saved" }, this.#saved),
        element("details", { class: "deleted" }, this.#count, this.#deleted),
    );

    async refresh(): Promise<void> {
        // A browser that keeps nothing says so at the first edit.
        const all = await listSaved().catch(() => []);
        const deleted = all.filter(([, { isDeleted }]) => isDeleted);
        this.#saved.replaceChildren(...all.filter(([, { isDeleted }]) => !isDeleted).map((each) => this.#card(...each)));
        this.#deleted.replaceChildren(...deleted.map((each) => this.#deletedCard(...each)));
        setText(this.#count, `Deleted (${deleted.length})`);
    }

    #follow(work: Promise<void>): void {
        work.then(
            () => this.refresh(),
            (error: Error | null) => notify(`That could not be saved: ${error?.message || "the browser refused"}.`, true),
        );
    }

    #card(id: string, saved: Saved): HTMLElement {
        const name = nameOf(saved);
        const remove = async (): Promise<void> => {
            await setDeleted(id, true);
            notify(`Deleted “${name}”.`, false, () => this.#follow(setDeleted(id, false)));
        };
        return element(
            "li",
            {},
            element("a", { href: `#/saved/${id}` }, ...caption(saved)),
            iconButton("pencil", `Rename ${name}`, () => askForSimulationName(name, (to) => this.#follow(rename(id, to)))),
            iconButton("bin", `Delete ${name}`, () => this.#follow(remove())),
        );
    }

    #deletedCard(id: string, saved: Saved): HTMLElement {
        const askToErase = (): void => {
            const warning = element("p", {}, `“${nameOf(saved)}” and its history will be gone for good.`);
            const erase = primary(button("Erase", () => (dialog.close(), this.#follow(eraseSaved(id)))));
            const dialog = showDialog("Erase it?", [warning], "Keep it", erase);
        };
        return element(
            "li",
            {},
            element("div", {}, ...caption(saved)),
            plain(button("Restore", () => this.#follow(setDeleted(id, false)))),
            iconButton("close", `Erase ${nameOf(saved)}`, askToErase),
        );
    }
}
