// Builds the panel's sliders, selects, checkboxes, buttons and labels from the controls that a schema
// declares.
import { button, element, iconButton, section, setText } from "./dom.ts";
import { notify } from "./notice.ts";
import { readNumber, spellNumber } from "./numbers.ts";
import type { Control, RangeControl, SelectControl, Send, SimulationState, Value } from "./protocol.ts";

interface Widget {
    root: HTMLElement;
    /** With `isLast`, no other state is on its way. */
    show(value: Value, state: SimulationState, isLast: boolean): void;
}

/** States already on their way still hold the old value, and must not pull a control back. */
const ECHO_MILLISECONDS: number = 700;

function setter(
    control: Control,
    send: Send,
    show: (value: number) => void,
): [(value: number) => void, Widget["show"]] {
    let sentAt = -Infinity;
    let shown: Value = null;
    const set = (value: number): void => {
        sentAt = performance.now();
        show((shown = value));
        send(`set ${control.name}=${value}`);
    };
    const follow = (value: Value, _: SimulationState, isLast: boolean): void => {
        if (value === shown) {
            sentAt = -Infinity;
        } else if (typeof value === "number" && (isLast || performance.now() - sentAt > ECHO_MILLISECONDS)) {
            show((shown = value));
        }
    };
    return [set, follow];
}

function range(control: RangeControl, send: Send): Widget {
    const { min, max, step, label } = control;
    const slider = element("input", { type: "range", min, max, step, "aria-label": label });
    // A phone's decimal keypad may have no minus.
    const inputmode = min < 0 ? "text" : "decimal";
    const field = element("input", { type: "text", inputmode, "aria-label": `${label}, as a number` });
    let current = min;
    let isTyping = false;
    const show = (value: number): void => {
        slider.valueAsNumber = current = value;
        slider.style.setProperty("--filled", String(Math.min(Math.max((value - min) / (max - min), 0), 1)));
        if (!isTyping) {
            field.value = spellNumber(value, control.decimals);
            field.style.setProperty("--letters", String(field.value.length));
        }
    };
    const [set, follow] = setter(control, send, show);
    slider.addEventListener("input", () => set(slider.valueAsNumber));
    field.addEventListener("input", () => (isTyping = true));
    field.addEventListener("blur", () => {
        isTyping = false;
        show(current);
    });
    field.addEventListener("change", () => {
        const typed = readNumber(field.value, control, navigator.language);
        isTyping = false;
        if (typeof typed === "number") {
            set(typed);
        } else {
            notify(typed.problem, true);
            show(current);
        }
    });
    return { root: element("div", { class: "row range" }, element("span", {}, label), field, slider), show: follow };
}

function select(control: SelectControl, send: Send): Widget {
    const menu = element(
        "select",
        { "aria-label": control.label },
        ...control.options.map(({ text }) => element("option", {}, text)),
    );
    const [set, follow] = setter(control, send, (value) => {
        menu.selectedIndex = control.options.findIndex((option) => option.value === value);
    });
    menu.addEventListener("change", () => set(control.options[menu.selectedIndex].value));
    return { root: element("label", { class: "row" }, element("span", {}, control.label), menu), show: follow };
}

function checkbox(control: Control, send: Send): Widget {
    const box = element("input", { type: "checkbox", role: "switch" });
    const [set, follow] = setter(control, send, (value) => (box.checked = value !== 0));
    box.addEventListener("change", () => set(Number(box.checked)));
    return { root: element("label", { class: "row" }, element("span", {}, control.label), box), show: follow };
}

function label(control: Control, send: Send): Widget {
    // A live region would be read aloud at every change.
    const output = element("output", { "aria-label": control.label, "aria-live": "off" });
    const plot: HTMLButtonElement = iconButton("plot", `Plot ${control.label}`, () =>
        send(`${plot.ariaPressed === "true" ? "unplot" : "plot"} ${control.name}`),
    );
    return {
        root: element("div", { class: "row" }, element("span", {}, control.label), output, plot),
        show(value: Value, state: SimulationState): void {
            setText(output, String(value || "–"));
            plot.ariaPressed = String(state.plots.some(({ name }) => name === control.name));
        },
    };
}

function widget(control: Control, send: Send): Widget {
    switch (control.kind) {
        case "range":
            return range(control, send);
        case "select":
            return select(control, send);
        case "checkbox":
            return checkbox(control, send);
        case "label":
            return label(control, send);
        case "button":
            return { root: button(control.label, () => send(`act ${control.name}`)), show: () => undefined };
    }
}

export class Controls {
    /** One for each folder, in order of first mention. */
    cards: HTMLDetailsElement[] = [];
    #widgets: Widget[] = [];
    #folders: string[] = [];

    /** Folders that were closed stay closed. */
    describe(controls: Control[], send: Send): void {
        const closed = new Set(this.#folders.filter((_, index) => !this.cards[index].open));
        const folders = new Map<string, HTMLElement[]>();
        this.#widgets = controls.map((control) => {
            const made = widget(control, send);
            const folder = control.folder || (control.kind === "label" ? "Results" : "Controls");
            folders.set(folder, [...(folders.get(folder) ?? []), made.root]);
            return made;
        });
        this.#folders = [...folders.keys()];
        this.cards = [...folders].map(([name, rows]) =>
            Object.assign(section(name, ...rows), { open: !closed.has(name) }),
        );
    }

    update(state: SimulationState, isLast: boolean): void {
        this.#widgets.forEach((each, index) => each.show(state.values[index], state, isLast));
    }
}
