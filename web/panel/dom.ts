// Helpers that build elements. All text enters the page through here or `textContent`, so none of it is ever
// read as markup.

type Attributes = Record<string, string | number>;

export function element<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    attributes: Attributes = {},
    ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        made.setAttribute(name, String(value));
    }
    made.append(...children);
    return made;
}

/** Leaves equal text alone, so that a selection in it lasts and no layout is redone. */
export function setText(node: Node, text: string): void {
    if (node.textContent !== text) {
        node.textContent = text;
    }
}

const ICONS = {
    play: "M7 4.5v15l12-7.5z",
    pause: "M8 5v14M16 5v14",
    step: "M5 5.5v13l9.5-6.5zM19 5v14",
    restart: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13",
    home: "M4 11l8-7 8 7M6.5 9.5V20h11V9.5",
    camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
    expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
    plot: "M3 17l5-7 5 5 8-9",
    close: "M6 6l12 12M18 6L6 18",
    history: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13M12 8v4.5l3 2",
    share: "M12 15V4M8 7.5l4-4 4 4M8 11H5v9h14v-9h-3",
    download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
    pencil: "M4 20l1-4.5L16 4.5 19.5 8l-11 11zM13.5 7l3.5 3.5",
    bin: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
} as const;

export type Icon = keyof typeof ICONS;

export function icon(name: Icon): SVGElement {
    const namespace = "http://www.w3.org/2000/svg";
    const svg = document.createElementNS(namespace, "svg");
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.setAttribute("aria-hidden", "true");
    svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
    return svg;
}

export function button(text: string, onClick: () => void): HTMLButtonElement {
    const made = element("button", { type: "button" }, text);
    made.addEventListener("click", onClick);
    return made;
}

export function iconButton(name: Icon, label: string, onClick: () => void): HTMLButtonElement {
    const made = button("", onClick);
    made.className = "icon";
    made.title = made.ariaLabel = label;
    made.append(icon(name));
    return made;
}

/**
 * An iframe or an insecure page is refused the clipboard, but may still copy a selection. If that fails too, the text
 * stays on show, to be copied by hand. Returns whether it was copied.
 */
function copySelected(text: string): boolean {
    const field = element("textarea", { readonly: "", rows: 5, "aria-label": "Text to copy" }, text);
    const done = button("Done", () => dialog.close());
    const dialog: HTMLDialogElement = element("dialog", { class: "orrery-copy" }, "Copy this text:", field, done);
    dialog.addEventListener("close", () => dialog.remove());
    document.body.appendChild(dialog).showModal();
    field.select();
    const isCopied = document.execCommand("copy");
    if (isCopied) {
        dialog.close();
    }
    return isCopied;
}

export function copyButton(label: string, text: () => string): HTMLButtonElement {
    const copy = async (): Promise<void> => {
        try {
            await navigator.clipboard.writeText(text());
        } catch {
            if (!copySelected(text())) {
                return;
            }
        }
        made.textContent = "Copied";
        setTimeout(() => (made.textContent = label), 1200);
    };
    const made: HTMLButtonElement = button(label, () => void copy());
    return made;
}

export function section(title: string, ...children: Node[]): HTMLDetailsElement {
    return element(
        "details",
        { class: "card", open: "" },
        element("summary", {}, title),
        element("div", {}, ...children),
    );
}
