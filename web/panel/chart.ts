// Draws a plot's samples. uPlot hangs or gives up on ranges that are very narrow, very small or very large, so it only
// ever sees numbers from 0 to 1, and the axes' own numbers are worked out here.
import uPlot from "uplot";
import type { Sample } from "./protocol.ts";

export const COLORS: readonly string[] = ["#f2b84b", "#62b8ff", "#f27a8f", "#6fd6a8"];
const HEIGHT: number = 132;
/** Of the values' size. Below it there is only the rounding of 32-bit floats, which should look flat. */
const NARROWEST_SPAN: number = 1e-5;
const MARGIN: number = 0.08;

export function short(value: number, digits: number): string {
    const size = Math.abs(value);
    const rounded = Number(value.toPrecision(digits));
    return size !== 0 && (size < 1e-3 || size >= 1e7) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

/** The numbers that an axis runs between. */
class Range {
    readonly #low: number;
    readonly #span: number;

    constructor(columns: (number | null)[][], margin: number) {
        const values = columns.flat().filter((value) => value !== null);
        const low = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
        const high = values.reduce((a, b) => Math.max(a, b), low);
        const size = Math.max(-low, high);
        const span = high > low ? Math.max(high - low, NARROWEST_SPAN * size) : size / 5 || 1;
        this.#span = span * (1 + 2 * margin);
        this.#low = low + (high - low - this.#span) / 2;
    }

    fraction(value: number): number {
        return (value - this.#low) / this.#span;
    }

    /** At most so many round numbers, with as few digits as tell them apart. */
    ticks(most: number): { at: number; text: string }[] {
        const power = 10 ** Math.floor(Math.log10(this.#span / most));
        const gap = power * ([1, 2, 5].find((factor) => factor * power * most >= this.#span) ?? 10);
        const first = Math.ceil(this.#low / gap - 1e-9);
        return Array.from({ length: most }, (_, index) => (first + index) * gap)
            .map((value) => ({ at: this.fraction(value), text: short(value, 12) }))
            .filter(({ at }) => at <= 1 + 1e-9);
    }
}

export class Chart {
    readonly #plot: uPlot;
    #across: Range = new Range([], 0);
    #up: Range = new Range([], 0);

    constructor(frame: HTMLElement, lineCount: number, onCursor: () => void) {
        const axis = (range: () => Range, most: number): uPlot.Axis => ({
            stroke: "#949cb0",
            font: "10px system-ui, sans-serif",
            grid: { stroke: "#ffffff10", width: 1 },
            ticks: { show: false },
            gap: 4,
            splits: () => range().ticks(most).map(({ at }) => at),
            values: () => range().ticks(most).map(({ text }) => text),
        });
        const fitTexts = (_: uPlot, texts: string[] | null): number =>
            10 + 6 * Math.max(3, ...(texts ?? []).map((text) => text.length));
        const lines = COLORS.slice(0, lineCount).map((stroke) => ({ stroke, width: 1.5, pxAlign: 0, points: { show: false } }));
        const options: uPlot.Options = {
            width: frame.clientWidth,
            height: HEIGHT,
            padding: [8, 10, 0, 0],
            legend: { show: false },
            cursor: { y: false, drag: { x: false } },
            scales: { x: { time: false, range: [0, 1] }, y: { range: [0, 1] } },
            axes: [
                { ...axis(() => this.#across, 6), size: 20 },
                { ...axis(() => this.#up, 6), size: fitTexts },
            ],
            series: [{}, ...lines],
            hooks: { setCursor: [onCursor] },
        };
        this.#plot = new uPlot(options, [[], ...lines.map(() => [])], frame);
    }

    /** Of the sample under the pointer. */
    get hovered(): number | null {
        return this.#plot.cursor.idx ?? null;
    }

    draw(samples: Sample[], width: number): void {
        const [places, ...lines] = this.#plot.series.map((_, column) => samples.map((sample) => sample[column]));
        this.#across = new Range([places], 0);
        this.#up = new Range(lines, MARGIN);
        const scaled = (column: (number | null)[], range: Range): (number | null)[] =>
            column.map((value) => (value === null ? null : range.fraction(value)));
        const data = [scaled(places, this.#across), ...lines.map((line) => scaled(line, this.#up))];
        this.#plot.setData(data as uPlot.AlignedData);
        // Its scales never change, so it would not lay the axes out again by itself.
        this.#plot.setSize({ width, height: HEIGHT });
    }

    destroy(): void {
        this.#plot.destroy();
    }
}
