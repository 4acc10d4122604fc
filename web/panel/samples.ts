// A page's copy of a plot's samples. The core holds them all, and each state brings the new ones. After a reload or a
// missed state, and when they grow too many, the page asks the core for a thinned set.
import type { PlotState, Sample, Transport } from "./protocol.ts";

const THINNED_ROWS: number = 1536;
const MOST_ROWS: number = 4096;
const ASKING_GAP_MILLISECONDS: number = 500;

function readRows(lines: string[]): Sample[] {
    const number = (cell: string): number | null => (Number.isFinite(Number(cell)) ? Number(cell) : null);
    return lines.map((line) => line.split(",").map(number) as Sample);
}

export class Samples {
    rows: Sample[] = [];
    readonly #name: string;
    readonly #transport: Transport;
    readonly #onChange: () => void;
    #heading: string = "";
    #id: number = 0;
    #total: number = 0;
    #isIncomplete: boolean = true;
    #isAsking: boolean = false;

    constructor(name: string, transport: Transport, onChange: () => void) {
        this.#name = name;
        this.#transport = transport;
        this.#onChange = onChange;
    }

    /** Just those in this page, for when the core is out of reach. */
    get csv(): string {
        const lines = this.rows.map((row) => row.map((value) => value ?? NaN).join(","));
        return [this.#heading, ...lines, ""].join("\n");
    }

    update({ id, along, before, total, samples }: PlotState): void {
        const isAfresh = id !== this.#id || total < this.#total;
        if (isAfresh) {
            [this.#id, this.#total, this.rows] = [id, 0, []];
        }
        if (along) {
            this.rows = samples;
        } else if (total > this.#total) {
            const last = this.rows.at(-1)?.[0] ?? -Infinity;
            this.rows.push(...samples.filter(([time]) => time >= last));
            this.#isIncomplete ||= before !== this.#total || this.rows.length > MOST_ROWS;
        }
        if (along || isAfresh || total !== this.#total) {
            this.#total = total;
            this.#onChange();
        }
        void this.#ask();
    }

    async #ask(): Promise<void> {
        if (!this.#isIncomplete || this.#isAsking) {
            return;
        }
        [this.#isAsking, this.#isIncomplete] = [true, false];
        const id = this.#id;
        const csv = await this.#transport.plotCsv(this.#name, THINNED_ROWS).catch(() => "");
        if (csv && id === this.#id) {
            const [heading, ...lines] = csv.trimEnd().split("\n");
            const rows = readRows(lines);
            const last = rows.at(-1)?.[0] ?? -Infinity;
            this.#heading = heading;
            this.rows = [...rows, ...this.rows.filter(([time]) => time > last)];
            this.#onChange();
        } else {
            this.#isIncomplete = true;
        }
        setTimeout(() => (this.#isAsking = false), ASKING_GAP_MILLISECONDS);
    }
}
