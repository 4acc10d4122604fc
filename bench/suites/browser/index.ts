// The dispatch workloads in Chromium, where Orrery is WebAssembly and the baseline is JavaScript.
import { join } from "node:path";
import type { Page } from "playwright-core";
import { LACK, launchChromium, readFolder, runInPage } from "../../harness/chromium.ts";
import { checkAgree, secondsPerFrame, type Stretch } from "../../harness/measure.ts";
import { isOnCpu, ROOT } from "../../harness/orrery.ts";
import type { Cell, Options, Table } from "../../harness/suite.ts";
import { type Workload, WORKLOADS } from "../dispatch/workloads.ts";
import type { measure } from "./page.ts";

const DISPATCHES_PER_STRETCH: number = 2000;

async function row(page: Page, workload: Workload, quick: boolean): Promise<Record<string, Cell>> {
    const { name, steps, framesPerPass } = workload;
    const frames = Math.round(DISPATCHES_PER_STRETCH / steps.length) * framesPerPass;
    const plan = { warmup: framesPerPass, frames, repeats: quick ? 0 : isOnCpu() ? 3 : 15 };
    const order = { workload, plan, files: readFolder(join(ROOT, "bench", "workloads", name)) };
    const { orrery, plain } = await page.evaluate(
        (given) => (Reflect.get(globalThis, "measure") as typeof measure)(given),
        order,
    );
    checkAgree(`${name} (plain)`, orrery.whole, plain.whole);
    const each = (run: Stretch[]): number => (secondsPerFrame(run) * framesPerPass * 1e6) / steps.length;
    return {
        workload: name,
        "Orrery, host": each(orrery.host),
        "plain, host": each(plain.host),
        "× plain, host": each(plain.host) / each(orrery.host),
        "Orrery, in all": each(orrery.whole),
        "plain, in all": each(plain.whole),
    };
}

export default async function browser({ quick }: Options): Promise<Table[]> {
    if (LACK) {
        return [{ title: "In a browser", rows: [{ "not measured": LACK }] }];
    }
    const chromium = await launchChromium(isOnCpu());
    try {
        const page = await chromium.newPage();
        await runInPage(page, "bench/suites/browser/page.ts");
        const debug = await page.context().newCDPSession(page);
        await debug.send("Performance.enable");
        await page.exposeFunction("threadSeconds", async () => {
            const { metrics } = await debug.send("Performance.getMetrics");
            return metrics.find(({ name }) => name === "ThreadTime")?.value;
        });
        const adapter = await page.evaluate(async () => (await navigator.gpu.requestAdapter())?.info.architecture);
        const rows: Record<string, Cell>[] = [];
        for (const workload of WORKLOADS) {
            rows.push(await row(page, workload, quick));
        }
        return [
            { title: `Small dispatches in Chromium ${chromium.version()} on ${adapter}, in microseconds each`, rows },
        ];
    } finally {
        await chromium.close();
    }
}
