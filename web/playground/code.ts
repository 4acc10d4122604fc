// The Code tab: the list of files and the editor.
import type { Message } from "../core/core.ts";
import { inspect, type Inspection } from "../core/inspect.ts";
import { button, element, setText } from "../panel/dom.ts";
import { notify } from "../panel/notice.ts";
import { UPDATE_SKELETONS } from "./advice.ts";
import { askForName } from "./dialogs.ts";
import { type EditKind, Editor } from "./editor.ts";
import { decodeText, encodeText, isSafeName, isText, MAX_FILES, schemaOf } from "./folder.ts";
import { changeAndTell } from "./history.ts";
import { fileButton, plain } from "./page.ts";
import type { Project } from "./project.ts";
import type { Bytes, Changes } from "./versions.ts";

/** Beyond what the core takes as source, a file is data. */
const MAX_EDITED_BYTES: number = 4 << 20;
const EDIT_VERBS: Readonly<Record<EditKind, string>> = {
    typing: "Edited",
    paste: "Pasted into",
    deletion: "Deleted text from",
};

const isEditable = (name: string, bytes?: Uint8Array): boolean =>
    isText(name) && (bytes?.length ?? 0) <= MAX_EDITED_BYTES;
/** The schema comes first, and the shaders next. */
const rank = (name: string): number => [/^schema\./, /\.wgsl$/, /./].findIndex((kind) => kind.test(name));

export class Code {
    readonly root: HTMLElement;
    readonly #project: Project;
    readonly #module: WebAssembly.Module;
    readonly #editor: Editor;
    readonly #list: HTMLElement = element("div", { class: "files", role: "group", "aria-label": "Files" });
    readonly #data: HTMLElement = element("p", { class: "data" });
    #name: string = "";
    #shown?: Bytes;
    #messages: Message[] = [];

    constructor(project: Project, module: WebAssembly.Module, onRun: () => void) {
        const edited = (name: string, text: string, kind: EditKind): void => {
            this.#shown = encodeText(text);
            project.change(`${EDIT_VERBS[kind]} ${name}`, [[name, this.#shown]], kind === "typing");
        };
        this.#project = project;
        this.#module = module;
        this.#editor = new Editor(project.undo, edited, onRun);
        const refresh = plain(button(UPDATE_SKELETONS, () => void this.updateSkeletons()));
        refresh.title = "Create missing shaders, and bring the others' declarations up to date with the schema";
        const tools = element(
            "div",
            { class: "tools" },
            refresh,
            plain(button("New file", () => this.#create())),
            fileButton("Add files", (files) => this.#add(files)),
            plain(button("Rename", () => this.#rename())),
            plain(button("Delete", () => changeAndTell(project, `Deleted ${this.#name}`, [[this.#name, undefined]]))),
        );
        this.root = element("section", { class: "code" }, this.#list, this.#editor.root, this.#data, tools);
        project.addEventListener("change", (event) => this.#follow((event as CustomEvent<Changes>).detail));
        this.#show(project.uiState.file ?? "");
    }

    /** The name of the one that is open. */
    get file(): string {
        return this.#name;
    }

    mark(messages: Message[]): void {
        this.#messages = messages;
        this.#editor.mark(messages);
        for (const chip of this.#list.children) {
            chip.classList.toggle(
                "faulty",
                messages.some(({ file, severity }) => file === chip.textContent && severity === "error"),
            );
        }
    }

    goTo(message: Message): void {
        this.#show(message.file);
        this.#editor.goTo(message);
    }

    close(): void {
        this.#editor.destroy();
    }

    async updateSkeletons(): Promise<void> {
        const { files, id } = this.#project;
        const errorIn = ({ messages }: Inspection): Message | undefined =>
            messages.find(({ severity }) => severity === "error");
        const refreshed = await inspect(this.#module, { files }, "refreshed skeletons");
        // A refreshed shader comes back with plain line ends, which alone are no change.
        const changed = [...refreshed.skeletons].filter(
            ([name, text]) => text !== decodeText(files.get(name)).replaceAll("\r", ""),
        );
        // An example may leave out declarations that Orrery supplies. Spelling them out is no reason to save a copy.
        const isSoundOriginal = !id && !errorIn(await inspect(this.#module, { files }, "errors"));
        const error = errorIn(refreshed);
        if (error) {
            notify(`Mend this first: ${error.text}.`, true);
        } else if (isSoundOriginal || !changed.length) {
            notify("The shaders already fit the schema.");
        } else if (files === this.#project.files) {
            const label = `Updated ${changed.map(([name]) => name).join(", ")}`;
            changeAndTell(this.#project, label, changed.map(([name, text]) => [name, encodeText(text)]));
        }
    }

    #follow(before: Changes): void {
        for (const [name, old] of before) {
            const bytes = this.#project.files.get(name);
            if (old && bytes && bytes !== this.#shown && isEditable(name, old) && isEditable(name, bytes)) {
                this.#editor.replace(name, decodeText(old), decodeText(bytes));
            }
        }
        this.#show(this.#name);
    }

    #show(wanted: string): void {
        const { files } = this.#project;
        const names = [...new Set([schemaOf(files) ?? "schema.ts", ...files.keys()])].sort(
            (a, b) => rank(a) - rank(b) || a.localeCompare(b),
        );
        const name = names.includes(wanted) ? wanted : names[0];
        const bytes = files.get(name);
        if (names.join("\n") !== [...this.#list.children].map((chip) => chip.textContent).join("\n")) {
            this.#list.replaceChildren(...names.map((each) => button(each, () => this.#show(each))));
        }
        [...this.#list.children].forEach((chip) => (chip.ariaPressed = String(chip.textContent === name)));
        if (name === this.#name && bytes === this.#shown) {
            return;
        }
        [this.#name, this.#shown] = [name, bytes];
        const isShown = isEditable(name, bytes);
        setText(
            this.#data,
            isShown
                ? ""
                : `${bytes?.length.toLocaleString("en")} bytes. A resource takes its first contents from it with data: "${name}".`,
        );
        if (isShown) {
            this.#editor.show(name, decodeText(bytes));
            this.mark(this.#messages);
        }
    }

    /** Why these cannot be added, or empty. */
    #objection(names: string[]): string {
        const unsafe = names.find((name) => !isSafeName(name));
        if (unsafe !== undefined) {
            return `“${unsafe}” cannot be a file's name. A name cannot start with a dot or hold any of \\ : * ? " < > |`;
        }
        const count = new Set([...this.#project.files.keys(), ...names]).size;
        return count > MAX_FILES ? `A simulation here has at most ${MAX_FILES} files.` : "";
    }

    #objectionToNew(name: string): string {
        return this.#project.files.has(name) ? `There is already a file ${name}.` : this.#objection([name]);
    }

    #add(files: [string, Bytes][]): void {
        const names = files.map(([name]) => name);
        const objection = this.#objection(names);
        if (objection) {
            notify(objection, true);
        } else if (files.length) {
            const verb = names.some((name) => this.#project.files.has(name)) ? "Replaced" : "Added";
            if (!changeAndTell(this.#project, `${verb} ${names.join(", ")}`, files)) {
                notify(`No change: the simulation has ${names.join(", ")} already.`);
            }
            this.#show(names[0]);
        }
    }

    #create(): void {
        askForName({
            title: "New file",
            verb: "Create",
            suggestion: "common.wgsl",
            objection: (name) => this.#objectionToNew(name),
            take: (name) => this.#add([[name, encodeText("")]]),
        });
    }

    #rename(): void {
        const old = this.#name;
        const rename = (name: string): void => {
            const bytes = this.#project.files.get(old);
            changeAndTell(this.#project, `Renamed ${old} to ${name}`, [[old, undefined], [name, bytes]]);
            this.#show(name);
        };
        askForName({
            title: `Rename ${old}`,
            verb: "Rename",
            suggestion: old,
            objection: (name) => (name === old ? "" : this.#objectionToNew(name)),
            take: (name) => name === old || rename(name),
        });
    }
}
