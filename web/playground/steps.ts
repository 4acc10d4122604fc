// The steps by which a person and a language model write or change a simulation, with the clipboard between them.
import { inspect } from "../core/inspect.ts";
import { button, copyButton, element, setText } from "../panel/dom.ts";
import { primary } from "./page.ts";
import { Project } from "./project.ts";
import { askForChange, askForSchema, askForShaders } from "./prompts.ts";
import { applyReply, type Outcome, type Request } from "./reply.ts";

/** How far the conversation has come. */
export interface Draft {
    mode: Request;
    idea?: string;
    /** What the next schema answers. Without it, a schema is judged by how like the present one it is. */
    request?: Request;
    /** How many steps are done. */
    progress?: number;
    /** What came of the last reply, and under which step to say so. */
    report?: { step: number; text: string; isWrong: boolean };
}

export interface StepsHost {
    module: WebAssembly.Module;
    rulebook: string;
    openAnother(project: Project): void;
}

const MODES: readonly [Request, string][] = [
    ["change", "Change this one"],
    ["new", "Start a new one"],
];

function step(title: string, explanation: string, ...controls: Node[]): HTMLElement {
    return element("li", {}, element("h3", {}, title), element("p", {}, explanation), ...controls);
}

function isPaste({ inputType, data }: InputEvent): boolean {
    // A phone's keyboard pastes by typing it all at once.
    return inputType.startsWith("insertFrom") || (inputType === "insertText" && /\S\s+\S/.test(data ?? ""));
}

export class Steps {
    readonly root: HTMLElement;
    readonly #project: Project;
    readonly #host: StepsHost;
    readonly #onRun: () => void;
    readonly #modes: HTMLElement[] = MODES.map(([mode, label]) => button(label, () => this.#choose(mode)));
    readonly #list: HTMLElement = element("ol");
    readonly #idea: HTMLTextAreaElement = element("textarea", { rows: 2, "aria-label": "Your idea" });
    readonly #report: HTMLElement = element("p", { class: "outcome", role: "status" });
    readonly #copySkeletons: HTMLButtonElement = primary(
        copyButton("Copy the skeletons", () => askForShaders(this.#skeletons)),
    );
    #draft: Draft;
    #skeletons: ReadonlyMap<string, string> = new Map();
    /** Replies are taken in turn, each on the files that the last has left. */
    #taking: Promise<unknown> = Promise.resolve();

    constructor(project: Project, host: StepsHost, onRun: () => void) {
        const modes = element("div", { class: "modes", role: "group", "aria-label": "Ask a model to" }, ...this.#modes);
        this.#project = project;
        this.#host = host;
        this.#onRun = onRun;
        this.#draft = project.uiState.draft ?? { mode: "change" };
        this.#idea.value = this.#draft.idea ?? "";
        this.#copySkeletons.disabled = true;
        this.#list.addEventListener("click", ({ target }) => {
            if (target instanceof HTMLButtonElement) {
                this.#update({ progress: this.#numberOf(target) });
            }
        });
        this.root = element("section", { class: "steps" }, modes, this.#list);
        this.#layOut();
    }

    get draft(): Draft {
        return { ...this.#draft, idea: this.#idea.value };
    }

    /** The clipboard must be written within a click, so the skeletons are made beforehand. */
    async refresh(): Promise<void> {
        this.#skeletons = (await inspect(this.#host.module, { files: this.#project.files }, "skeletons")).skeletons;
        this.#copySkeletons.disabled = !this.#skeletons.size;
    }

    #choose(mode: Request): void {
        if (mode !== this.#draft.mode) {
            this.#draft = { mode, request: mode === "new" ? mode : undefined };
            this.#layOut();
        }
    }

    /** Of the step that holds it, from 1. */
    #numberOf(control: Element): number {
        return [...this.#list.children].findIndex((each) => each.contains(control)) + 1;
    }

    #update(changes: Partial<Draft>): void {
        const { progress = 0, report } = (this.#draft = { ...this.#draft, ...changes });
        [...this.#list.children].forEach((each, index) => each.classList.toggle("done", index < progress));
        this.#list.children[(report?.step ?? 0) - 1]?.append(this.#report);
        this.#report.classList.toggle("wrong", report?.isWrong ?? false);
        setText(this.#report, report?.text ?? "");
    }

    #layOut(): void {
        const isNew = this.#draft.mode === "new";
        const run = step(
            "Run",
            "If there are errors, copy them for the model and paste its answer above.",
            primary(button("Run from the start", this.#onRun)),
        );
        this.#modes.forEach((control, index) => (control.ariaPressed = String(MODES[index][0] === this.#draft.mode)));
        this.#idea.placeholder = isNew
            ? "A double pendulum that leaves a glowing trail, with a slider for gravity"
            : "Add a slider for friction, and colour everything by its speed";
        this.#list.replaceChildren(...(isNew ? this.#stepsForNew() : this.#stepsForChange()), run);
        this.#update({});
    }

    #requestButton(label: string, request: Request, text: () => string): HTMLElement {
        return primary(copyButton(label, () => (this.#update({ request }), text())));
    }

    #stepsForNew(): HTMLElement[] {
        return [
            step(
                "Copy the rulebook",
                "Say what you want to see. Then paste it all into a chat with any model.",
                this.#idea,
                this.#requestButton("Copy the rulebook", "new", () => askForSchema(this.#host.rulebook, this.#idea.value)),
            ),
            step(
                "Paste the schema",
                "The whole reply will do, prose and all. It is saved as a simulation of its own.",
                this.#pasteBox("The reply with the schema"),
            ),
            step(
                "Copy its skeletons",
                "They declare what each shader is given. Paste them into the same chat.",
                this.#copySkeletons,
            ),
            step(
                "Paste the shaders",
                "All at once or one by one. Later corrections go here too.",
                this.#pasteBox("The reply with the shaders"),
            ),
        ];
    }

    #stepsForChange(): HTMLElement[] {
        const request = (): string => askForChange(this.#host.rulebook, this.#project.files, this.#idea.value);
        return [
            step(
                "Copy the request",
                "Say what should change. It goes with the rulebook and this simulation's code, into a chat with any model.",
                this.#idea,
                this.#requestButton("Copy the request", "change", request),
            ),
            step(
                "Paste the reply",
                "The whole reply will do, prose and all. History can undo it.",
                this.#pasteBox("The reply with the schema, or with the shaders"),
            ),
        ];
    }

    /** What is pasted leaves the box at once, so that it is never taken twice. What is typed stays until it is taken. */
    #pasteBox(label: string): HTMLElement {
        const box = element("textarea", {
            rows: 2,
            class: "paste",
            "aria-label": label,
            placeholder: "Paste here",
            spellcheck: "false",
        });
        const take = (isTyped: boolean): void => {
            const [text, number] = [box.value, this.#numberOf(box)];
            box.value = "";
            if (text.trim()) {
                this.#taking = this.#taking.then(async () => {
                    if (!(await this.#take(text, number)) && isTyped) {
                        box.value = text + box.value;
                    }
                });
            }
        };
        // A paste of many lines may come as many `input` events, all within one task.
        box.addEventListener("beforeinput", (event) => isPaste(event) && setTimeout(take, 0, false));
        box.addEventListener("change", () => take(true));
        return box;
    }

    /** Returns whether the reply had a file to take. */
    async #take(text: string, number: number): Promise<boolean> {
        const { files } = this.#project;
        const outcome = await applyReply(this.#host.module, files, text, this.#draft.request);
        if (files !== this.#project.files) {
            return this.#take(text, number);
        }
        const report = { step: number, ...this.#describe(outcome) };
        const isAnswered = outcome.taken.some((name) => name === "schema.ts" || this.#draft.request === "change");
        const request = isAnswered ? undefined : this.#draft.request;
        const progress = report.isWrong ? number - 1 : number;
        if (outcome.newTitle) {
            // The second step takes a schema in either mode, and only a new simulation's steps go on to its shaders.
            const mode = outcome.unwritten.length ? "new" : this.#draft.mode;
            const draft = { ...this.draft, mode, request, progress: Math.min(progress, 2), report: { ...report, step: 2 } };
            this.#host.openAnother(new Project(outcome.newTitle, outcome.files, { tab: "steps", draft }));
            return true;
        }
        if (outcome.taken.length) {
            const names = [...files.keys(), ...outcome.files.keys()];
            const label = `Took ${outcome.taken.join(", ")} from a reply`;
            this.#project.change(label, names.map((name) => [name, outcome.files.get(name)]));
            await this.refresh();
        }
        this.#update({ request, progress, report });
        this.#report.scrollIntoView({ block: "nearest" });
        return outcome.taken.length > 0;
    }

    #describe({ taken, unwritten, problems, newTitle }: Outcome): { text: string; isWrong: boolean } {
        if (!taken.length) {
            return { text: problems || "There is no schema or shader in that.", isWrong: true };
        }
        const kept = this.#project.id ? ` “${this.#project.name}” is still in the gallery, as it was.` : "";
        const lines = [
            `Took ${taken.join(", ")}${newTitle ? `, as a new simulation.${kept}` : "."}`,
            unwritten.length ? `Still to be written: ${unwritten.join(", ")}.` : "",
            problems,
        ];
        return { text: lines.filter(Boolean).join("\n"), isWrong: problems !== "" };
    }
}
