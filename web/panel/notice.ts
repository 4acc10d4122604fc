// Short news at the foot of the window, above whatever else is there, a full-screen picture included.
import { element } from "./dom.ts";

const LEAST_MILLISECONDS: number = 3000;
const MILLISECONDS_PER_LETTER: number = 60;

let toast: HTMLElement | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

export function notify(text: string, isProblem: boolean = false): void {
    clearTimeout(timer);
    toast?.remove();
    const shown = (toast = element("p", { class: "orrery-toast", role: "status", popover: "manual" }, text));
    shown.classList.toggle("refused", isProblem);
    document.body.appendChild(shown).showPopover();
    timer = setTimeout(() => shown.remove(), LEAST_MILLISECONDS + MILLISECONDS_PER_LETTER * text.length);
}
