// Runs inside a page, for runs.test.mjs.
import type { Readback } from "../../bench/harness/measure.ts";
import { BatchRun } from "../../bench/harness/page.ts";
import type { Embedded } from "../../web/core/bytes.ts";
import { openDevice } from "../../web/gpu/device.ts";

/** The keys of an expect.json, and what else to report. */
interface Order extends Embedded {
    frames: number;
    dt?: number;
    actions?: string[];
    presses?: string[];
    names?: string[];
    size?: [number, number];
    /** A device with WebGPU's default limits and no optional features. */
    isModest?: boolean;
}

async function openModestDevice(): Promise<GPUDevice> {
    return ((await navigator.gpu.requestAdapter()) as GPUAdapter).requestDevice();
}

async function probe(order: Order): Promise<{ readback: Readback; values: number[][]; png?: string }> {
    const device = await (order.isModest ? openModestDevice() : openDevice());
    try {
        const run = await BatchRun.start(device, order);
        for (let frame = 0; frame < order.frames; frame++) {
            const due = (cues: string[] = []): string[] =>
                cues.filter((cue) => cue.endsWith(`@${frame}`)).map((cue) => cue.split("@")[0]);
            for (const action of due(order.actions)) {
                await run.act(action);
            }
            for (const [x, y] of due(order.presses).map((place) => place.split(",").map(Number))) {
                await run.press(x, y);
            }
            await run.frame(order.dt);
        }
        const readback = await run.finish();
        return {
            readback,
            values: (order.names ?? []).map((name) => run.get(name)),
            png: order.size && (await run.picture(...order.size)),
        };
    } finally {
        device.destroy();
    }
}

Object.assign(globalThis, { probe });
