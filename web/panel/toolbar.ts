// Pause, step, restart and the pace, and the keys for them.
import { element, icon, iconButton, setText, type Icon } from "./dom.ts";
import { PACE_CLOCK, PACE_FASTEST, type Send, type State } from "./protocol.ts";

/** A button of the toolbar. Hosts add their own. */
export interface Tool {
    icon: Icon;
    label: string;
    /** As `KeyboardEvent.key` spells it, in lower case. */
    key: string;
    run(): void;
}

const PACES: readonly [number, string][] = [
    [PACE_CLOCK, "Real time"],
    ...[1, 2, 4, 8, 16, 64, 256, 1024].map((steps): [number, string] => [
        steps,
        `${steps} step${steps > 1 ? "s" : ""} a frame`,
    ]),
    [PACE_FASTEST, "As fast as it goes"],
];

function usesKey(target: EventTarget | null, key: string): boolean {
    const typed = "input:not([type=range], [type=checkbox]), select, textarea, [contenteditable]";
    return (
        target instanceof Element &&
        target.closest(key === " " ? `${typed}, button, summary, [type=checkbox]` : typed) !== null
    );
}

export class Toolbar {
    readonly root: HTMLElement;
    readonly #tools: Tool[];
    readonly #send: Send;
    readonly #pause: HTMLButtonElement;
    readonly #pace: HTMLSelectElement = element(
        "select",
        { "aria-label": "Pace" },
        ...PACES.map(([value, text]) => element("option", { value }, text)),
    );
    readonly #clock: HTMLElement = element("span", { class: "clock" });
    #paused: boolean = false;
    #lastPace: number = PACE_CLOCK;

    constructor(send: Send, hostTools: Tool[]) {
        this.#send = send;
        this.#tools = [
            { icon: "pause", label: "Pause", key: " ", run: () => send(this.#paused ? "resume" : "pause") },
            { icon: "step", label: "Step", key: ".", run: () => send("step") },
            { icon: "restart", label: "Restart", key: "r", run: () => send("act restart") },
            { icon: "home", label: "Reset the view", key: "h", run: () => send("home") },
            ...hostTools,
        ];
        const buttons = this.#tools.map((tool) => {
            const title = `${tool.label} (${tool.key === " " ? "Space" : tool.key.toUpperCase()})`;
            return Object.assign(iconButton(tool.icon, tool.label, tool.run), { title });
        });
        this.#pause = buttons[0];
        this.#pause.classList.add("primary");
        this.#pace.addEventListener("change", () => send(`pace ${this.#pace.value}`));
        this.root = element(
            "div",
            { class: "toolbar" },
            element("div", {}, ...buttons),
            element("div", {}, this.#pace, this.#clock),
        );
    }

    handleKey(event: KeyboardEvent): void {
        const tool = this.#tools.find(({ key }) => key === event.key.toLowerCase());
        const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
        if (!tool || hasModifier || this.root.inert || usesKey(event.target, event.key)) {
            return;
        }
        event.preventDefault();
        if (tool.key === "r" && event.shiftKey) {
            this.#send("act reset");
        } else if (!event.repeat || tool.key === ".") {
            tool.run();
        }
    }

    update({ simulation, pace }: State): void {
        if (pace !== this.#lastPace) {
            this.#pace.value = String((this.#lastPace = pace));
        }
        if (simulation && simulation.paused !== this.#paused) {
            this.#paused = simulation.paused;
            this.#pause.ariaLabel = this.#paused ? "Resume" : "Pause";
            this.#pause.title = `${this.#pause.ariaLabel} (Space)`;
            this.#pause.replaceChildren(icon(this.#paused ? "play" : "pause"));
        }
        const time = simulation?.failed ? "Stopped" : `${simulation?.time.toFixed(2)} s`;
        setText(this.#clock, simulation ? `${time} · step ${simulation.step.toLocaleString("en")}` : "");
        this.#clock.classList.toggle("stopped", simulation?.failed === true);
    }
}
