// The errors and warnings of the latest version, as links to their lines and as a message for a model.
import type { Message } from "../core/core.ts";
import { button, copyButton, element, setText } from "../panel/dom.ts";
import { plain } from "./page.ts";

function forModel(messages: Message[]): string {
    const report = messages.map(({ formatted }) => formatted).join("\n");
    return `Orrery reports this:\n\n\`\`\`\n${report}\`\`\`\n\nMend it, and send each file that you change whole, in its own fenced block, with its name in a comment on the first line.\n`;
}

export class Problems {
    readonly root: HTMLElement;
    readonly #count: HTMLElement = element("strong", { role: "status" });
    readonly #list: HTMLElement = element("ul");
    readonly #goTo: (message: Message) => void;
    #messages: Message[] = [];

    constructor(goTo: (message: Message) => void) {
        const copy = plain(copyButton("Copy for a model", () => forModel(this.#messages)));
        this.#goTo = goTo;
        this.root = element(
            "section",
            { class: "problems", "aria-label": "Problems", hidden: "" },
            element("div", {}, this.#count, copy),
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
