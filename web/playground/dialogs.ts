// The dialogs in which the playground asks its user a question.
import { button, element, setText } from "../panel/dom.ts";
import { plain, primary } from "./page.ts";

/** It has a button that closes it, before any others. */
export function showDialog(title: string, content: Node[], closeLabel: string, ...buttons: Node[]): HTMLDialogElement {
    const dialog = element("dialog", { "aria-label": title }, element("h2", {}, title), ...content);
    dialog.append(element("footer", {}, plain(button(closeLabel, () => dialog.close())), ...buttons));
    dialog.addEventListener("close", () => dialog.remove());
    document.body.appendChild(dialog).showModal();
    return dialog;
}

export interface Question {
    title: string;
    /** The button that accepts. */
    verb: string;
    suggestion: string;
    /** Why that name will not do, or empty. */
    objection?(name: string): string;
    take(name: string): void;
}

export function askForName({ title, verb, suggestion, objection, take }: Question): void {
    const field = element("input", {
        value: suggestion,
        "aria-label": "Name",
        maxlength: 240,
        spellcheck: "false",
        autocapitalize: "off",
    });
    const remark = element("p", { class: "wrong", role: "alert" });
    const form = element("form", {}, field, remark);
    const dialog = showDialog(title, [form], "Cancel", primary(button(verb, () => form.requestSubmit())));
    form.addEventListener("submit", (event) => {
        const name = field.value.trim();
        event.preventDefault();
        setText(remark, name ? (objection?.(name) ?? "") : "Type a name.");
        if (!remark.textContent) {
            dialog.close();
            take(name);
        }
    });
    field.setSelectionRange(0, suggestion.replace(/\.\w+$/, "").length);
}

export function askForSimulationName(present: string, take: (name: string) => void): void {
    askForName({ title: "Name this simulation", verb: "Rename", suggestion: present, take });
}
