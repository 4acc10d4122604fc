// Live plots of readback values.
import uPlot from "uplot";
import { element, iconButton, section, setText } from "./dom.ts";
import type { PlotState, Send, SimulationDescription } from "./protocol.ts";

const COLORS: readonly string[] = ["#f2b84b", "#62b8ff", "#f27a8f", "#6fd6a8"];
const HEIGHT: number = 132;
/** Past this every other sample is dropped, so that a plot shows the whole run in bounded memory. */
const MAX_SAMPLES: number = 2048;

function short(value: number, digits: number): string {
    const size = Math.abs(value);
    const rounded = Number(value.toPrecision(digits));
    return size !== 0 && (size < 1e-3 || size >= 1e7) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

/** With as few digits as tell the ticks apart. */
function tickTexts(_: uPlot, ticks: number[]): string[] {
    const gap = Math.abs(ticks[1] - ticks[0]) || 1;
    const largest = Math.max(...ticks.map(Math.abs), gap);
    const digits = Math.min(Math.ceil(Math.log10(largest / gap)) + 2, 12);
    return ticks.map((tick) => short(Math.abs(tick) < gap * 1e-6 ? 0 : tick, digits));
}

function chartOptions(lines: string[], width: number, onCursor: () => void): uPlot.Options {
    const axis: uPlot.Axis = {
        stroke: "#949cb0",
        font: "10px system-ui, sans-serif",
        grid: { stroke: "#ffffff10", width: 1 },
        ticks: { show: false },
        gap: 4,
        values: tickTexts,
    };
    const fitTexts = (_: uPlot, texts: string[] | null): number =>
        10 + 6 * Math.max(3, ...(texts ?? []).map((text) => text.length));
    return {
        width,
        height: HEIGHT,
        padding: [8, 10, 0, 0],
        legend: { show: false },
        cursor: { y: false, drag: { x: false } },
        scales: { x: { time: false } },
        axes: [
            { ...axis, size: 20 },
            { ...axis, size: fitTexts, space: 24 },
        ],
        series: [
            {},
            ...lines.map((_, index) => ({ stroke: COLORS[index], width: 1.5, pxAlign: 0, points: { show: false } })),
        ],
        hooks: { setCursor: [onCursor] },
    };
}

class Plot {
    readonly root: HTMLElement;
    readonly #title: HTMLElement = element("span");
    readonly #readout: HTMLElement = element("output", { "aria-live": "off" });
    readonly #frame: HTMLElement = element("div", { class: "chart" });
    #chart: uPlot | null = null;
    #columns: (number | null)[][] = [];
    #lines: string[] = [];
    #along: boolean = true;
    /** Of the samples that come, one in so many is kept. */
    #stride: number = 1;
    #skipped: number = 0;
    #isStale: boolean = false;

    constructor(name: string, send: Send) {
        const remove = iconButton("close", `Remove the plot of ${name}`, () => send(`unplot ${name}`));
        this.root = element(
            "figure",
            {},
            element("figcaption", { class: "row" }, this.#title, this.#readout, remove),
            this.#frame,
        );
    }

    update(state: PlotState, title: string): void {
        setText(this.#title, title);
        if (state.samples.length && (state.along || this.#along || String(state.lines) !== String(this.#lines))) {
            this.#clear(state);
        }
        for (const sample of state.samples) {
            const last = this.#columns[0].at(-1) ?? -Infinity;
            if (sample[0] < last) {
                this.#clear(state);
            }
            this.#add(sample, sample[0] === last);
        }
        this.#draw();
    }

    destroy(): void {
        this.#chart?.destroy();
        this.#chart = null;
    }

    #clear(state: PlotState): void {
        if (String(state.lines) !== String(this.#lines)) {
            this.destroy();
        }
        this.#lines = state.lines;
        this.#along = state.along;
        this.#columns = [[], ...state.lines.map(() => [])];
        this.#stride = 1;
        this.#skipped = 0;
    }

    /** The newest sample is always shown, but stays only if the stride picks it. */
    #add(sample: (number | null)[], replaces: boolean): void {
        if (replaces || this.#skipped > 0) {
            this.#columns.forEach((column) => column.pop());
        }
        this.#columns.forEach((column, index) => column.push(sample[index]));
        this.#skipped = replaces ? this.#skipped : (this.#skipped + 1) % this.#stride;
        if (this.#columns[0].length > MAX_SAMPLES) {
            this.#columns = this.#columns.map((column) => column.filter((_, index) => index % 2 === 0));
            this.#stride *= 2;
        }
        this.#isStale = true;
    }

    #draw(): void {
        const width = this.#frame.clientWidth;
        if (!width || !this.#lines.length || document.hidden) {
            return;
        }
        const data = this.#columns as unknown as uPlot.AlignedData;
        this.#chart ??= new uPlot(
            chartOptions(this.#lines, width, () => this.#read()),
            data,
            this.#frame,
        );
        if (this.#chart.width !== width) {
            this.#chart.setSize({ width, height: HEIGHT });
        }
        if (this.#isStale) {
            this.#isStale = false;
            this.#chart.setData(data);
            this.#read();
        }
    }

    /** Shows the values under the pointer, or else the newest. */
    #read(): void {
        const index = this.#chart?.cursor.idx ?? (this.#along ? null : this.#columns[0].length - 1);
        this.#readout.replaceChildren(
            ...this.#lines.map((line, at) => {
                const value =
                    index === null ? "" : short(this.#columns[at + 1][index] ?? NaN, this.#lines.length > 1 ? 3 : 6);
                const part = element("span", {}, this.#lines.length > 1 ? `${line} ${value}` : value);
                part.style.color = COLORS[at];
                return part;
            }),
        );
    }
}

export class Plots {
    readonly card: HTMLElement;
    readonly #send: Send;
    readonly #plots: Map<string, Plot> = new Map();
    readonly #list: HTMLElement = element("div", { class: "plots" });
    readonly #names: HTMLElement = element("datalist", { id: `plottable-${Math.random()}` });
    #titles: Map<string, string> = new Map();

    constructor(send: Send) {
        this.#send = send;
        const field = element("input", {
            list: this.#names.id,
            "aria-label": "Value to plot",
            placeholder: "A readback value",
            required: "",
        });
        const form = element("form", { class: "row" }, field, this.#names, element("button", {}, "Plot"));
        form.addEventListener("submit", (event: SubmitEvent) => {
            event.preventDefault();
            send(`plot ${field.value.trim()}`);
            field.value = "";
        });
        this.card = section("Plots", this.#list, form);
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
                plot.root.remove();
                this.#plots.delete(name);
            }
        }
        for (const state of states) {
            let plot = this.#plots.get(state.name);
            if (!plot) {
                this.#plots.set(state.name, (plot = new Plot(state.name, this.#send)));
                this.#list.append(plot.root);
            }
            plot.update(state, this.#titles.get(state.name) ?? state.name);
        }
    }
}
