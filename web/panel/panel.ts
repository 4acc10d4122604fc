// The control panel. Its styles are panel.css, all under the class `orrery-panel`.
import { Controls } from "./controls.ts";
import { button, copyButton, element, section, setText } from "./dom.ts";
import { Plots } from "./plots.ts";
import type { Description, Listener, Send, SimulationDescription, State, Transport, Value } from "./protocol.ts";
import { Telemetry } from "./telemetry.ts";
import { Toolbar, type Tool } from "./toolbar.ts";
import { asOptions, asPreset } from "./values.ts";

export interface PanelOptions {
    tools?: Tool[];
    /** Where the toolbar's keys are heard; by default, only within the panel. */
    keysFrom?: HTMLElement;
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
    readonly #valuesCard: HTMLElement;
    readonly #cards: HTMLElement = element("div", { class: "cards" });
    #simulation: SimulationDescription | null = null;
    #values: Value[] = [];

    constructor(transport: Transport, options: PanelOptions = {}) {
        const send = (this.#send = transport.send);
        this.#toolbar = new Toolbar(send, options.tools ?? []);
        this.#plots = new Plots(send);
        this.#valuesCard = section(
            "Values",
            button("Reset all", () => send("act reset")),
            copyButton("Copy as preset", () => asPreset(this.#simulation?.controls ?? [], this.#values)),
            copyButton("Copy as --set", () => asOptions(this.#simulation?.controls ?? [], this.#values)),
        );
        const copyErrors = copyButton("Copy", () => this.#errors.textContent);
        this.#problem.append(element("div", { class: "row" }, this.#problemTitle, copyErrors), this.#errors);
        const header = element("header", {}, this.#title, this.#about);
        this.root = element(
            "div",
            { class: "orrery-panel" },
            header,
            this.#toolbar.root,
            this.#offline,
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
        if (simulation && simulation.version === this.#simulation?.version) {
            this.#values = simulation.values;
            this.#controls.update(simulation);
            this.#plots.update(simulation.plots);
            for (const chip of this.#presets.children) {
                chip.ariaPressed = String(chip.textContent === simulation.preset);
            }
        }
    }

    disconnected(reason: string): void {
        setText(this.#offline, reason);
        this.#cards.inert = this.#presets.inert = this.#toolbar.root.inert = reason !== "";
    }

    #showMessages({ simulation, errors, log }: State): void {
        const title = !simulation
            ? "The simulation cannot start."
            : simulation.failed
              ? "The simulation has stopped. Mend it, or restart."
              : "This version has errors. The last good one is still running.";
        const appears = errors && this.#problem.hidden;
        this.#problem.hidden = !errors;
        setText(this.#problemTitle, title);
        setText(this.#errors, errors.trimEnd());
        if (appears) {
            this.#problem.scrollIntoView({ block: "nearest" });
        }
        this.#logCard.hidden = !log.length;
        setText(this.#log, log.join("\n"));
    }
}
