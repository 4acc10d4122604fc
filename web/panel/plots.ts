// Live plots of readback values.
import { Chart, COLORS, short } from "./chart.ts";
import { button, element, iconButton, section, setText } from "./dom.ts";
import { notify } from "./notice.ts";
import type { PlotState, SimulationDescription, Transport } from "./protocol.ts";
import { Samples } from "./samples.ts";
import { fileStem, saveFile } from "./save.ts";

class Plot {
    readonly root: HTMLElement;
    readonly #name: string;
    readonly #transport: Transport;
    readonly #samples: Samples;
    readonly #title: HTMLElement = element("span");
    readonly #readout: HTMLElement = element("output", { "aria-live": "off" });
    readonly #frame: HTMLElement = element("div", { class: "chart" });
    readonly #remove: HTMLElement;
    readonly #resizes: ResizeObserver = new ResizeObserver(() => this.#draw());
    #chart: Chart | null = null;
    #lines: string[] = [];
    #along: boolean = false;
    #isStale: boolean = false;

    constructor(name: string, transport: Transport) {
        this.#name = name;
        this.#transport = transport;
        this.#samples = new Samples(name, transport, () => this.#drawSoon());
        this.#remove = iconButton("close", `Remove the plot of ${name}`, () => transport.send(`unplot ${name}`));
        const save = iconButton("download", `Save the plot of ${name} as CSV`, () => void this.#save());
        this.root = element(
            "figure",
            {},
            element("figcaption", { class: "row" }, this.#title, this.#readout, save, this.#remove),
            this.#frame,
        );
        this.#resizes.observe(this.#frame);
    }

    update(state: PlotState, title: string): void {
        setText(this.#title, title);
        if (state.lines.length !== this.#lines.length) {
            this.#chart?.destroy();
            this.#chart = null;
        }
        this.#lines = state.lines;
        this.#readout.classList.toggle("several", state.lines.length > 1);
        this.#along = state.along;
        this.#samples.update(state);
    }

    setOffline(isOffline: boolean): void {
        this.#remove.inert = isOffline;
    }

    destroy(): void {
        this.#resizes.disconnect();
        this.#chart?.destroy();
        this.root.remove();
    }

    async #save(): Promise<void> {
        const file = `${fileStem(this.#title.textContent)}.csv`;
        const whole = this.#remove.inert ? "" : await this.#transport.plotCsv(this.#name, 0).catch(() => "");
        saveFile(file, new Blob([whole || this.#samples.csv], { type: "text/csv" }));
        notify(whole ? `Saved ${file}` : `Saved ${file}, with only the points on screen: the run is out of reach.`);
    }

    /** A hidden page gets no frames, and so draws nothing. */
    #drawSoon(): void {
        if (!this.#isStale) {
            this.#isStale = true;
            requestAnimationFrame(() => this.#draw());
        }
    }

    #draw(): void {
        this.#isStale = false;
        const width = this.#frame.clientWidth;
        if (width) {
            this.#chart ??= new Chart(this.#frame, this.#lines.length, () => this.#read());
            this.#chart.draw(this.#samples.rows, width);
            this.#read();
        }
    }

    /** Shows the sample under the pointer, with its time or index; or else the newest. */
    #read(): void {
        const { rows } = this.#samples;
        const hovered = rows[this.#chart?.hovered ?? -1];
        const sample = hovered ?? (this.#along ? undefined : rows.at(-1));
        const isAlone = this.#lines.length === 1;
        const parts = this.#lines.map((line, index) => {
            const value = sample ? short(sample[index + 1] ?? NaN, isAlone ? 6 : 3) : "";
            const part = element("span", {}, isAlone ? value : `${line} ${value}`);
            part.style.color = COLORS[index];
            return part;
        });
        const place = hovered && (this.#along ? `[${hovered[0]}]` : `${short(hovered[0], 6)} s`);
        this.#readout.replaceChildren(...(place ? [element("span", { class: "place" }, place)] : []), ...parts);
    }
}

export class Plots {
    readonly card: HTMLElement;
    readonly #transport: Transport;
    readonly #plots: Map<string, Plot> = new Map();
    readonly #list: HTMLElement = element("div", { class: "plots" });
    readonly #names: HTMLElement = element("datalist", { id: `plottable-${Math.random()}` });
    readonly #field: HTMLInputElement = element("input", {
        list: this.#names.id,
        "aria-label": "Value to plot",
        placeholder: "A readback value",
        autocapitalize: "off",
        spellcheck: "false",
    });
    // No form, since a sandboxed iframe may not submit one.
    readonly #adder: HTMLElement = element("div", { class: "row" }, this.#field, this.#names, button("Plot", () => this.#add()));
    readonly #refusal: HTMLElement = element("p", { class: "refusal", role: "alert" });
    #titles: Map<string, string> = new Map();
    /** The typed name that awaits its plot or its refusal. */
    #asked: string = "";

    constructor(transport: Transport) {
        this.#transport = transport;
        this.#field.addEventListener("keydown", (event: KeyboardEvent) => event.key === "Enter" && this.#add());
        this.#field.addEventListener("input", () => setText(this.#refusal, ""));
        this.card = section("Plots", this.#list, this.#adder, this.#refusal);
    }

    describe(simulation: SimulationDescription | null): void {
        const names = simulation?.plottable ?? [];
        this.card.hidden = !names.length;
        this.#names.replaceChildren(...names.map((value) => element("option", { value })));
        this.#titles = new Map(simulation?.controls.map(({ name, label }) => [name, label]));
    }

    update(states: PlotState[]): void {
        for (const [name, plot] of this.#plots) {
            if (!states.some((state) => state.name === name)) {
                plot.destroy();
                this.#plots.delete(name);
            }
        }
        for (const state of states) {
            let plot = this.#plots.get(state.name);
            if (!plot) {
                this.#plots.set(state.name, (plot = new Plot(state.name, this.#transport)));
                this.#list.append(plot.root);
            }
            plot.update(state, this.#titles.get(state.name) ?? state.name);
        }
        if (this.#plots.has(this.#asked)) {
            this.#field.value = this.#asked = "";
        }
    }

    setOffline(isOffline: boolean): void {
        this.#adder.inert = isOffline;
        this.#plots.forEach((plot) => plot.setOffline(isOffline));
    }

    /** Beside the name that was typed. Returns false if none was. */
    showRefusal(text: string): boolean {
        if (!this.#asked) {
            return false;
        }
        this.#asked = "";
        setText(this.#refusal, text);
        this.#refusal.scrollIntoView({ block: "nearest" });
        return true;
    }

    #add(): void {
        this.#asked = this.#field.value.trim();
        const example = this.#names.firstElementChild?.getAttribute("value");
        setText(this.#refusal, this.#asked ? "" : `Type what to plot, such as ${example}.`);
        if (this.#asked) {
            this.#transport.send(`plot ${this.#asked}`);
        }
    }
}
