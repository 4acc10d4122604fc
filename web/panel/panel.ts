// The control panel. Its styles are panel.css, all under the class `orrery-panel`.
import { Controls } from "./controls.ts";
import { button, copyButton, element, section, setText } from "./dom.ts";
import { notify } from "./notice.ts";
import { Plots } from "./plots.ts";
import type {
    Description, Listener, Notice, Send, SimulationDescription, SimulationState, State, Transport,
} from "./protocol.ts";
import { asOptions, asPreset } from "./screen.ts";
import { Telemetry } from "./telemetry.ts";
import { Toolbar, type Tool } from "./toolbar.ts";

export interface PanelOptions {
    tools?: Tool[];
    /** Where the toolbar's keys are heard; by default, only within the panel. */
    keysFrom?: HTMLElement;
}

function titleOfProblem(simulation: SimulationState | null): string {
    if (!simulation) {
        return "The simulation cannot start.";
    }
    return simulation.failed
        ? "The simulation has stopped. Mend it, or change a value and restart."
        : "This version has errors. The last good one is still running.";
}

export class Panel implements Listener {
    readonly root: HTMLElement;
    readonly #send: Send;
    readonly #toolbar: Toolbar;
    readonly #plots: Plots;
    readonly #controls: Controls = new Controls();
    readonly #telemetry: Telemetry = new Telemetry();
    readonly #title: HTMLElement = element("h1");
    readonly #about: HTMLElement = element("p");
    readonly #offline: HTMLElement = element("p", { class: "notice", role: "status" });
    readonly #problemTitle: HTMLElement = element("strong");
    readonly #errors: HTMLElement = element("pre", { tabindex: 0 });
    readonly #problem: HTMLElement = element("div", { class: "problem", role: "alert", hidden: "" });
    readonly #log: HTMLElement = element("pre");
    readonly #logCard: HTMLElement = section("Log", this.#log);
    readonly #presets: HTMLElement = element("div", { class: "chips", role: "group", "aria-label": "Presets" });
    readonly #reset: HTMLElement = button("Reset all", () => this.#send("act reset"));
    readonly #valuesCard: HTMLElement;
    readonly #cards: HTMLElement = element("div", { class: "cards" });
    #simulation: SimulationDescription | null = null;
    #state: SimulationState | null = null;
    /** Null until the first state, whose notice is old news. */
    #noticeSerial: number | null = null;

    constructor(transport: Transport, options: PanelOptions = {}) {
        const send = (this.#send = transport.send);
        this.#toolbar = new Toolbar(send, options.tools ?? []);
        this.#plots = new Plots(transport);
        this.#valuesCard = section(
            "Values",
            this.#reset,
            copyButton("Copy as preset", () => (this.#state ? asPreset(this.#state, this.#simulation?.presets) : "")),
            copyButton("Copy as --set", () => (this.#state ? asOptions(this.#state.screen, this.#simulation?.loads) : "")),
        );
        const copyErrors = copyButton("Copy", () => this.#errors.textContent);
        this.#problem.append(element("div", { class: "row" }, this.#problemTitle, copyErrors), this.#errors);
        const header = element("header", {}, this.#title, this.#about);
        this.root = element(
            "div",
            { class: "orrery-panel" },
            this.#offline,
            header,
            this.#toolbar.root,
            this.#problem,
            this.#presets,
            this.#cards,
        );
        (options.keysFrom ?? this.root).addEventListener("keydown", (event) => this.#toolbar.handleKey(event));
        transport.listen(this);
    }

    describe(description: Description): void {
        const { simulation } = description;
        const controls = simulation?.controls ?? [];
        const isSame =
            JSON.stringify([controls, simulation?.presets]) ===
            JSON.stringify([this.#simulation?.controls, this.#simulation?.presets]);
        this.#simulation = simulation;
        setText(this.#title, simulation?.name || "Orrery");
        setText(this.#about, simulation?.description ?? "");
        this.#plots.describe(simulation);
        this.#telemetry.describe(description);
        // Saving a shader must not take the focus, or a drag, away from a control.
        if (isSame) {
            return;
        }
        this.#state = null;
        this.#controls.describe(controls, this.#send);
        this.#presets.replaceChildren(
            ...(simulation?.presets ?? []).map((name) => button(name, () => this.#send(`preset ${name}`))),
        );
        // Plots follow the first labels, whose buttons add them.
        const { cards } = this.#controls;
        const place = cards.findIndex((card) => card.querySelector("output")) + 1 || cards.length;
        this.#cards.replaceChildren(
            ...cards.slice(0, place),
            this.#plots.card,
            ...cards.slice(place),
            this.#valuesCard,
            this.#telemetry.card,
            this.#logCard,
        );
    }

    update(state: State): void {
        const { simulation } = state;
        this.#toolbar.update(state);
        this.#telemetry.update(state);
        this.#showMessages(state);
        this.#showNotice(state.notice);
        if (simulation && simulation.version === this.#simulation?.version) {
            this.#state = simulation;
            this.#controls.update(simulation, false);
            this.#plots.update(simulation.plots);
            for (const chip of this.#presets.children) {
                chip.ariaPressed = String(chip.textContent === simulation.preset);
            }
        }
    }

    /** What is on screen can still be copied and saved. */
    disconnected(reason: string): void {
        const isOffline = reason !== "";
        setText(this.#offline, reason);
        for (const part of [this.#toolbar.root, this.#presets, ...this.#controls.cards, this.#reset]) {
            part.inert = isOffline;
        }
        this.#plots.setOffline(isOffline);
        if (isOffline && this.#state) {
            this.#controls.update(this.#state, true);
        }
    }

    #showNotice({ serial, text, verb, isProblem }: Notice): void {
        const isNew = serial !== 0 && this.#noticeSerial !== null && serial !== this.#noticeSerial;
        this.#noticeSerial = serial;
        if (isNew && !(verb === "plot" && this.#plots.showRefusal(text))) {
            notify(text, isProblem);
        }
    }

    #showMessages({ simulation, errors, log }: State): void {
        const appears = errors && this.#problem.hidden;
        this.#problem.hidden = !errors;
        setText(this.#problemTitle, titleOfProblem(simulation));
        setText(this.#errors, errors.trimEnd());
        if (appears) {
            this.#problem.scrollIntoView({ block: "nearest" });
        }
        this.#logCard.hidden = !log.length;
        setText(this.#log, log.join("\n"));
    }
}
