// The Code tab: the list of files and the editor.
import type { Message } from "../core/core.ts";
import { inspect } from "../core/inspect.ts";
import { button, element, setText } from "../panel/dom.ts";
import { Editor } from "./editor.ts";
import { decodeText, encodeText, isSafeName, isText, MAX_FILES, schemaOf } from "./folder.ts";
import { fileButton, plain } from "./page.ts";
import type { Project } from "./project.ts";

/** Beyond what the core takes as source, a file is data. */
const MAX_EDITED_BYTES: number = 4 << 20;

const isEditable = (name: string, bytes?: Uint8Array): boolean =>
    isText(name) && (bytes?.length ?? 0) <= MAX_EDITED_BYTES;
const rank = (name: string): number => (name.startsWith("schema.") ? 0 : name.endsWith(".wgsl") ? 1 : 2);

export class Code {
    readonly root: HTMLElement;
    readonly #project: Project;
    readonly #editor: Editor;
    readonly #list: HTMLElement = element("div", { class: "files", role: "group", "aria-label": "Files" });
    readonly #data: HTMLElement = element("p", { class: "data" });
    #name: string = "";
    #shown?: Uint8Array;
    #messages: Message[] = [];

    constructor(project: Project, module: WebAssembly.Module, onRun: () => void) {
        this.#project = project;
        this.#editor = new Editor((name, text) => project.change([[name, (this.#shown = encodeText(text))]]), onRun);
        const refresh = plain(button("Update skeletons", () => void this.#refreshSkeletons(module)));
        refresh.title = "Create missing shaders, and bring the others' declarations up to date with the schema";
        const tools = element(
            "div",
            { class: "tools" },
            refresh,
            plain(button("New file", () => this.#create())),
            fileButton("Add files", (files) => this.#add(files)),
            plain(button("Delete", () => this.#delete())),
        );
        this.root = element("section", { class: "code" }, this.#list, this.#editor.root, this.#data, tools);
        let before = project.files;
        project.addEventListener("change", () => {
            // What a pasted reply replaces can be had back by Undo, even in a file that was never opened.
            for (const [name, bytes] of before) {
                if (project.files.get(name) !== bytes && isEditable(name, bytes)) {
                    this.#editor.remember(name, () => decodeText(bytes));
                }
            }
            before = project.files;
            this.#show(this.#name);
        });
        this.#show("");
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
        const isSource = isEditable(name, bytes);
        setText(
            this.#data,
            isSource
                ? ""
                : `${bytes?.length.toLocaleString("en")} bytes. A resource takes its first contents from it with data: "${name}".`,
        );
        if (isSource) {
            this.#editor.show(name, decodeText(bytes));
            this.mark(this.#messages);
        }
    }

    #add(files: [string, Uint8Array<ArrayBuffer>][]): void {
        const unsafe = files.find(([name]) => !isSafeName(name));
        const replaced = files.map(([name]) => name).filter((name) => this.#project.files.has(name));
        if (unsafe) {
            alert(
                `“${unsafe[0]}” cannot be a file's name here. A name cannot start with a dot or hold any of \\ : * ? " < > |`,
            );
        } else if (this.#project.files.size + files.length - replaced.length > MAX_FILES) {
            alert(`A simulation here has at most ${MAX_FILES} files.`);
        } else if (files.length && (!replaced.length || confirm(`Replace ${replaced.join(", ")}?`))) {
            this.#project.change(files);
            this.#show(files[0][0]);
        }
    }

    #create(): void {
        const name = prompt("The new file's name", "common.wgsl")?.trim();
        this.#add(name ? [[name, encodeText("")]] : []);
    }

    #delete(): void {
        if (confirm(`Delete ${this.#name}?`)) {
            this.#project.change([[this.#name, undefined]]);
        }
    }

    async #refreshSkeletons(module: WebAssembly.Module): Promise<void> {
        const { files } = this.#project;
        const { skeletons, messages } = await inspect(module, { files }, "refreshed skeletons");
        const errors = messages.filter(({ severity }) => severity === "error");
        if (errors.length) {
            alert(`Mend this first.\n\n${errors[0].formatted}`);
        } else if (files === this.#project.files) {
            this.#project.change([...skeletons].map(([name, text]) => [name, encodeText(text)]));
        }
    }
}
