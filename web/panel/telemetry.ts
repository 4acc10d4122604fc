// The panel's readout of how fast the run goes, what it costs, and on which device.
import { element, section, setText } from "./dom.ts";
import type { Description, State } from "./protocol.ts";

const count = (value: number): string => value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 });
const milliseconds = (seconds: number): string => `${(seconds * 1000).toFixed(seconds < 0.01 ? 2 : 1)} ms`;

function bytes(size: number): string {
    const power = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), 3);
    return `${count(size / 1024 ** power)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

const FIGURES: readonly [string, (state: State) => string][] = [
    ["Frame", (state) => (state.frameSeconds ? milliseconds(state.frameSeconds) : "–")],
    ["GPU time", (state) => (state.gpuSeconds < 0 ? "–" : milliseconds(state.gpuSeconds))],
    ["Steps / s", (state) => count(state.stepsPerSecond)],
    ["Frames / s", (state) => (state.frameSeconds ? count(1 / state.frameSeconds) : "–")],
    ["Dispatches / frame", (state) => count(state.dispatchesPerFrame)],
    ["Buffers", (state) => bytes(state.simulation?.bufferBytes ?? 0)],
];

export class Telemetry {
    readonly #figures: HTMLElement[] = FIGURES.map(() => element("dd"));
    readonly #device: HTMLElement = element("p", { class: "quiet" });
    readonly card: HTMLElement = section(
        "Performance",
        element(
            "dl",
            {},
            ...FIGURES.map(([name], index) => element("div", {}, element("dt", {}, name), this.#figures[index])),
        ),
        this.#device,
    );

    describe({ adapter, backend, isCpu }: Description): void {
        setText(this.#device, [adapter, backend, isCpu ? "on the CPU" : ""].filter(Boolean).join(" · "));
    }

    update(state: State): void {
        FIGURES.forEach(([, spell], index) => setText(this.#figures[index], spell(state)));
    }
}
