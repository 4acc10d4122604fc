// Runs inside the page: one workload through Orrery and through the plain baseline, on one device.
import { type Embedded, sourceOf } from "../../../web/core/bytes.ts";
import { openDevice } from "../../../web/gpu/device.ts";
import { type Plan, type Readback, type Stretch, timePlan } from "../../harness/measure.ts";
import { BatchRun } from "../../harness/page.ts";
import { plain } from "../dispatch/baselines.ts";
import type { Workload } from "../dispatch/workloads.ts";

/** The processor time that the page's thread has had, which only the browser's debugger can tell. */
declare function threadSeconds(): Promise<number>;

/** The same stretches, by the clock and by the thread's time. */
type Timing = Record<"whole" | "host", Stretch[]>;
type Order = Embedded & { workload: Workload; plan: Plan };

async function time(plan: Plan, advance: (frames: number) => Promise<Readback>): Promise<Timing> {
    const marks = [await threadSeconds()];
    const whole = await timePlan(plan, async (frames) => {
        const readback = await advance(frames);
        marks.push(await threadSeconds());
        return readback;
    });
    return { whole, host: whole.map((stretch, index) => ({ ...stretch, seconds: marks[index + 1] - marks[index] })) };
}

export async function measure(order: Order): Promise<Record<"orrery" | "plain", Timing>> {
    const { workload, plan } = order;
    const device = await openDevice();
    const run = await BatchRun.start(device, order);
    const orrery = await time(plan, async (frames) => {
        for (let frame = 0; frame < frames; frame++) {
            await run.frame();
        }
        return run.finish();
    });
    const baseline = plain(device, (file) => new TextDecoder().decode(sourceOf(order).files.get(file)), workload);
    const timings = { orrery, plain: await time(plan, (frames) => baseline(frames / workload.framesPerPass)) };
    device.destroy();
    return timings;
}

Object.assign(globalThis, { measure });
