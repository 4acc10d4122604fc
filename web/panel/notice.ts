// Shows a short notice at the foot of the window, above whatever else is there, a full-screen picture
// included.
import { button, element } from "./dom.ts";

const LEAST_MILLISECONDS: number = 3000;
const MILLISECONDS_PER_LETTER: number = 60;
/** Time to see a mistake and reach the button. */
const UNDO_MILLISECONDS: number = 8000;

let toast: HTMLElement | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** With `undo`, it has a button that calls that. */
export function notify(text: string, isProblem: boolean = false, undo?: () => void): void {
    clearTimeout(timer);
    toast?.remove();
    const shown = (toast = element("p", { class: "orrery-toast", role: "status", popover: "manual" }, text));
    shown.classList.toggle("refused", isProblem);
    if (undo) {
        shown.append(button("Undo", () => (shown.remove(), undo())));
    }
    document.body.appendChild(shown).showPopover();
    const least = undo ? UNDO_MILLISECONDS : LEAST_MILLISECONDS;
    timer = setTimeout(() => shown.remove(), least + MILLISECONDS_PER_LETTER * text.length);
}
