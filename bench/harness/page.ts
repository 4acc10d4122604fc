// A batch run inside a page, frame for frame as `orrery run --frames` does it.
import { C } from "../../web/core/abi.ts";
import { type Embedded, sourceOf } from "../../web/core/bytes.ts";
import { Core } from "../../web/core/core.ts";
import type { Backend } from "../../web/gpu/backend.ts";
import type { Readback } from "./measure.ts";

const compiled: Promise<WebAssembly.Module> = fetch("orrery.wasm").then(async (response) =>
    WebAssembly.compile(await response.arrayBuffer()),
);

export class BatchRun {
    readonly #core: Core;
    readonly #backend: Backend;
    readonly #sim: number;

    private constructor(core: Core, device: GPUDevice, job: Embedded) {
        this.#core = core;
        this.#backend = core.attach(device);
        this.#sim = core.load(sourceOf(job));
    }

    static async start(device: GPUDevice, job: Embedded): Promise<BatchRun> {
        const run = new BatchRun(await Core.create(await compiled), device, job);
        await run.#settle((sim) => run.#core.exports.orr_sim_start(sim, run.#backend.gpu, 0));
        return run;
    }

    /** Throws the simulation's messages if the call fails. */
    async #settle(call: (sim: number) => number): Promise<void> {
        for (;;) {
            const status = call(this.#sim);
            if (status === C.ORR_OK) {
                return;
            }
            if (status === C.ORR_FAILED) {
                throw new Error(
                    this.#core
                        .takeMessages(this.#sim)
                        .map(({ formatted }) => formatted)
                        .join(""),
                );
            }
            await this.#backend.progress();
        }
    }

    frame(seconds: number = 0): Promise<void> {
        return this.#settle((sim) => this.#core.exports.orr_sim_frame(sim, seconds));
    }

    act(name: string): Promise<void> {
        return this.#settle((sim) => this.#core.memory.lend([name], (at) => this.#core.exports.orr_sim_act(sim, at)));
    }

    press(x: number, y: number): Promise<void> {
        return this.#settle((sim) => this.#core.exports.orr_sim_press(sim, 0, x, y));
    }

    async finish(): Promise<Readback> {
        await this.#settle(this.#core.exports.orr_sim_finish);
        return JSON.parse(this.#core.memory.string(this.#core.exports.orr_sim_readback_json(this.#sim)));
    }

    get(name: string): number[] {
        const { exports, memory } = this.#core;
        const count = memory.lend([name], (at) => exports.orr_sim_get(this.#sim, at, 0, 0));
        return memory.lend([name, new Uint8Array(8 * count)], (at, values) => {
            exports.orr_sim_get(this.#sim, at, values, count);
            return [...new Float64Array(memory.words.buffer, values, count)];
        });
    }

    /** The main canvas, shown as the player shows it, as the base64 of a PNG. */
    async picture(width: number, height: number): Promise<string> {
        const canvas = document.createElement("canvas");
        await this.#settle((sim) => this.#core.exports.orr_sim_resize(sim, 0, width, height));
        await this.#settle((sim) => this.#core.exports.orr_sim_present(sim, 0, this.#backend.surface(0, canvas)));
        const png = canvas.toDataURL().split(",")[1];
        await this.finish();
        return png;
    }
}
