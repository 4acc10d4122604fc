// Runs inside the page: one workload through Orrery and through both baselines, on one device.
import { type Embedded, sourceOf } from "../../../web/core/bytes.ts";
import { openDevice } from "../../../web/gpu/device.ts";
import { type Plan, type Readback, type Stretch, timePlan } from "../../harness/measure.ts";
import { BatchRun } from "../../harness/page.ts";
import { type Advance, plain, tuned } from "../dispatch/baselines.ts";
import type { Workload } from "../dispatch/workloads.ts";

/** The same stretches, by the clock and by the time that the page's thread was busy. */
export type Timing = Record<"whole" | "host", Stretch[]>;

const TUNED_BATCH: number = 100;

async function time(plan: Plan, advance: (frames: number) => Promise<[Readback, number]>): Promise<Timing> {
    const busy: number[] = [];
    const whole = await timePlan(plan, async (frames) => {
        const [readback, seconds] = await advance(frames);
        busy.push(seconds);
        return readback;
    });
    return { whole, host: whole.map((stretch, index) => ({ ...stretch, seconds: busy[index] })) };
}

/** A baseline issues a whole pass before it first waits. */
function timeBaseline(plan: Plan, workload: Workload, advance: Advance): Promise<Timing> {
    return time(plan, async (frames) => {
        let [readback, seconds]: [Readback, number] = [{}, 0];
        for (let frame = 0; frame < frames; frame += workload.framesPerPass) {
            const start = performance.now();
            const issued = advance(1);
            seconds += (performance.now() - start) / 1000;
            readback = await issued;
        }
        return [readback, seconds];
    });
}

function timeOrrery(plan: Plan, run: BatchRun): Promise<Timing> {
    return time(plan, async (frames) => {
        const before = run.hostSeconds;
        for (let frame = 0; frame < frames; frame++) {
            await run.frame();
        }
        return [await run.finish(), run.hostSeconds - before];
    });
}

export async function measure(
    order: Embedded & { workload: Workload; plan: Plan },
): Promise<Record<"orrery" | "plain" | "tuned", Timing>> {
    const { workload, plan } = order;
    const device = await openDevice();
    const codeOf = (file: string): string => new TextDecoder().decode(sourceOf(order).files.get(file));
    const timings = {
        orrery: await timeOrrery(plan, await BatchRun.start(device, order)),
        plain: await timeBaseline(plan, workload, plain(device, codeOf, workload)),
        tuned: await timeBaseline(plan, workload, tuned(device, codeOf, workload, TUNED_BATCH)),
    };
    device.destroy();
    return timings;
}

Object.assign(globalThis, { measure });
