// The errors and warnings of the latest version, as links to their lines and as a message for a model.
import type { Message } from "../core/core.ts";
import { button, copyButton, element, setText } from "../panel/dom.ts";
import { UPDATE_SKELETONS } from "./advice.ts";
import { plain } from "./page.ts";
import { askForMend } from "./prompts.ts";

export class Problems {
    readonly root: HTMLElement;
    readonly #count: HTMLElement = element("strong", { role: "status" });
    readonly #list: HTMLElement = element("ul");
    readonly #update: HTMLElement;
    readonly #goTo: (message: Message) => void;
    #messages: Message[] = [];

    constructor(goTo: (message: Message) => void, updateSkeletons: () => void) {
        const copy = plain(copyButton("Copy for a model", () => askForMend(this.#messages)));
        this.#goTo = goTo;
        this.#update = plain(button(UPDATE_SKELETONS, updateSkeletons));
        this.root = element(
            "section",
            { class: "problems", "aria-label": "Problems", hidden: "" },
            element("div", {}, this.#count, this.#update, copy),
            this.#list,
        );
    }

    show(messages: Message[]): void {
        const errors = messages.filter(({ severity }) => severity === "error").length;
        const counts = Object.entries({ error: errors, warning: messages.length - errors }).filter(
            ([, count]) => count,
        );
        this.#messages = messages;
        this.root.hidden = !messages.length;
        this.#update.hidden = !messages.some(({ mend }) => mend.includes(UPDATE_SKELETONS));
        this.root.classList.toggle("mild", !errors);
        setText(this.#count, counts.map(([noun, count]) => `${count} ${noun}${count > 1 ? "s" : ""}`).join(", "));
        this.#list.replaceChildren(...messages.map((message) => element("li", {}, this.#entry(message))));
    }

    #entry(message: Message): HTMLElement {
        const entry = button("", () => this.#goTo(message));
        const place = message.file ? [element("code", {}, `${message.file}:${message.line}:${message.column}`)] : [];
        entry.append(...place, message.text, element("small", {}, message.mend));
        return entry;
    }
}
