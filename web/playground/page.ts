// What the playground's views share.
import { button, element, type Icon, icon } from "../panel/dom.ts";
import type { UiState } from "./ui_state.ts";

export interface View {
    root: HTMLElement;
    /** What a reload should bring back. */
    uiState?(): UiState;
    /** False if the user would rather stay. */
    mayClose?(): boolean;
    close?(): void;
}

export function setTitle(title: string): void {
    document.title = title ? `${title} · Orrery` : "Orrery";
}

/** A time from `Date.now`, as the user writes them. */
export function momentOf(time: number): string {
    return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function brand(): HTMLElement {
    return element(
        "a",
        { class: "brand", href: "#/", "aria-label": "Orrery: the gallery" },
        element("img", { src: "mark.svg", alt: "" }),
        element("span", {}, "Orrery"),
    );
}

/** A view that scrolls, under the site's header. */
export function page(title: string, ...content: Node[]): View {
    const links = element(
        "nav",
        {},
        element("a", { href: "#/rulebook" }, "Rulebook"),
        element("a", { href: "#/new" }, "New"),
    );
    setTitle(title);
    return {
        root: element(
            "div",
            { class: "page" },
            element("header", { class: "bar" }, brand(), links),
            element("main", {}, ...content),
        ),
    };
}

export function primary<Control extends HTMLElement>(control: Control): Control {
    control.classList.add("button", "primary");
    return control;
}

export function plain<Control extends HTMLElement>(control: Control): Control {
    control.classList.add("button");
    return control;
}

/** Where room is short, only its icon shows. */
export function barButton(name: Icon, label: string, onClick: () => void): HTMLElement {
    const made = plain(button("", onClick));
    made.title = made.ariaLabel = label;
    made.append(icon(name), element("span", {}, label));
    return made;
}

export function fileButton(label: string, take: (files: [string, Uint8Array<ArrayBuffer>][]) => void): HTMLElement {
    const input = element("input", { type: "file", multiple: "" });
    input.addEventListener("change", async () => {
        const chosen = [...(input.files ?? [])];
        take(
            await Promise.all(
                chosen.map(async (file): Promise<[string, Uint8Array<ArrayBuffer>]> => [
                    file.name,
                    new Uint8Array(await file.arrayBuffer()),
                ]),
            ),
        );
        input.value = "";
    });
    return plain(element("label", {}, label, input));
}
