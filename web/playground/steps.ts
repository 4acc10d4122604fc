// The five steps by which a person and a language model write a simulation, with the clipboard between them.
import { inspect, readReply } from "../core/inspect.ts";
import { button, copyButton, element, setText } from "../panel/dom.ts";
import { decodeText, encodeText, isSafeName } from "./folder.ts";
import { primary } from "./page.ts";
import type { Project } from "./project.ts";

function step(title: string, explanation: string, ...controls: Node[]): HTMLElement {
    return element("li", {}, element("h3", {}, title), element("p", {}, explanation), ...controls);
}

function askForSchema(rulebook: string, idea: string): string {
    const wish = idea.trim() ? `Write this simulation: ${idea.trim()}` : "I will describe a simulation next.";
    return `${rulebook}\n---\n\n${wish}\n\nSend only schema.ts at first. I will answer with the skeletons of its shaders.\n`;
}

function askForShaders(skeletons: Map<string, string>): string {
    const blocks = [...skeletons.values()].map((text) => `\`\`\`wgsl\n${text}\`\`\`\n`);
    return `Here are the skeletons. Fill them in, keep their declarations and first lines, and send each one whole.\n\n${blocks.join("\n")}`;
}

export class Steps {
    readonly root: HTMLElement;
    readonly #project: Project;
    readonly #module: WebAssembly.Module;
    readonly #copySkeletons: HTMLButtonElement = primary(
        copyButton("Copy the skeletons", () => askForShaders(this.#skeletons)),
    );
    #skeletons: Map<string, string> = new Map();

    constructor(project: Project, module: WebAssembly.Module, rulebook: string, onRun: () => void) {
        const idea = element("textarea", {
            rows: 2,
            "aria-label": "Your idea",
            placeholder: "A double pendulum that leaves a glowing trail, with a slider for gravity",
        });
        this.#project = project;
        this.#module = module;
        const steps = element(
            "ol",
            {},
            step(
                "Copy the rulebook",
                "Say what you want to see. Then paste it all into a chat with any model.",
                idea,
                primary(copyButton("Copy the rulebook", () => askForSchema(rulebook, idea.value))),
            ),
            step(
                "Paste the schema",
                "The whole reply will do, prose and all.",
                ...this.#pasteBox("The reply with the schema"),
            ),
            step(
                "Copy its skeletons",
                "They declare what each shader is given. Paste them into the same chat.",
                this.#copySkeletons,
            ),
            step(
                "Paste the shaders",
                "All at once or one by one. Later corrections go here too.",
                ...this.#pasteBox("The reply with the shaders"),
            ),
            step(
                "Run",
                "If there are errors, copy them for the model and paste its answer above.",
                primary(button("Run from the start", onRun)),
            ),
        );
        steps.addEventListener(
            "click",
            ({ target }) => target instanceof HTMLButtonElement && target.closest("li")?.classList.add("done"),
        );
        this.root = element("section", { class: "steps" }, steps);
        this.#copySkeletons.disabled = true;
    }

    /** The clipboard must be written within a click, so the skeletons are made beforehand. */
    async refresh(): Promise<void> {
        this.#skeletons = (await inspect(this.#module, { files: this.#project.files }, "skeletons")).skeletons;
        this.#copySkeletons.disabled = !this.#skeletons.size;
    }

    #pasteBox(label: string): HTMLElement[] {
        const box = element("textarea", {
            rows: 2,
            class: "paste",
            "aria-label": label,
            placeholder: "Paste here",
            spellcheck: "false",
        });
        const outcome = element("p", { class: "outcome", role: "status" });
        const take = async (): Promise<void> => {
            const { names, problems } = await this.#take(box.value);
            const remark = problems || (names.length ? "" : "There is no schema or shader in that.");
            setText(outcome, [names.length ? `Took ${names.join(", ")}.` : "", remark].filter(Boolean).join("\n"));
            outcome.classList.toggle("wrong", remark !== "");
            box.value = remark ? box.value : "";
            box.closest("li")?.classList.toggle("done", !remark);
        };
        // What is typed is taken once it is finished.
        box.addEventListener(
            "input",
            (event) =>
                (event as InputEvent).data?.length !== 1 &&
                !(event as InputEvent).inputType?.startsWith("delete") &&
                void take(),
        );
        box.addEventListener("change", () => box.value && void take());
        return [box, outcome];
    }

    async #take(text: string): Promise<{ names: string[]; problems: string }> {
        const project = this.#project;
        const reply = await readReply(this.#module, text, project.files);
        const taken = [...reply.files].filter(([name]) => isSafeName(name));
        if (taken.length) {
            // A skeleton that nobody has filled in gives way to the new schema's.
            const kept = [...project.files].filter(
                ([name, bytes]) => !this.#skeletons.has(name) || this.#skeletons.get(name) !== decodeText(bytes),
            );
            const files = new Map([...kept, ...taken.map(([name, content]) => [name, encodeText(content)] as const)]);
            const { skeletons } = await inspect(this.#module, { files }, "skeletons");
            skeletons.forEach((skeleton, name) => files.has(name) || files.set(name, encodeText(skeleton)));
            this.#skeletons = skeletons;
            this.#copySkeletons.disabled = !skeletons.size;
            project.change(
                [...new Set([...project.files.keys(), ...files.keys()])].map((name) => [name, files.get(name)]),
            );
        }
        return { names: taken.map(([name]) => name), problems: reply.problems.trim() };
    }
}
