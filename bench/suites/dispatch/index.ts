// Scripts of many small dispatches, where the cost of issuing work is all that counts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cudaFloors } from "../../harness/cuda.ts";
import { dawnDevice } from "../../harness/dawn.ts";
import { checkAgree, type Plan, secondsPerFrame, type Stretch, timePlan } from "../../harness/measure.ts";
import { ROOT, timeApi, timeCommands, timeProgram } from "../../harness/orrery.ts";
import type { Cell, Options, Table } from "../../harness/suite.ts";
import { type Advance, type CodeOf, plain, tuned } from "./baselines.ts";
import { type Workload, WORKLOADS } from "./workloads.ts";

// The tuned baseline is credited with the best of these numbers of dispatches to a submit.
const BATCHES: number[] = [10, 100, 250];
const DISPATCHES_PER_STRETCH = 8000;

function codeIn(folder: string): CodeOf {
    return (file) => readFileSync(join(folder, file), "utf8");
}

function timeBaseline(workload: Workload, plan: Plan, advance: Advance): Promise<Stretch[]> {
    return timePlan(plan, (frames) => advance(frames / workload.framesPerPass));
}

async function bestTuned(folder: string, workload: Workload, plan: Plan, batches: number[]): Promise<Stretch[]> {
    const device = await dawnDevice();
    let best = { batch: batches[0], seconds: Infinity };
    for (const batch of batches.length > 1 ? batches : []) {
        const trial = await timeBaseline(workload, { ...plan, repeats: 2 }, tuned(device, codeIn(folder), workload, batch));
        const seconds = secondsPerFrame(trial);
        best = seconds < best.seconds ? { batch, seconds } : best;
    }
    return timeBaseline(workload, plan, tuned(device, codeIn(folder), workload, best.batch));
}

async function timeFloor(workload: Workload, plan: Plan): Promise<Stretch[] | undefined> {
    const program = workload.hasFloor ? await cudaFloors() : undefined;
    const sources = workload.steps.map((step) => step.source ?? 1);
    const shape = [workload.framesPerPass, workload.reads ? 1 : 0, plan.frames, plan.repeats];
    return program === undefined ? undefined : timeProgram(program, ["graph", ...shape, ...sources]);
}

async function measure(workload: Workload, quick: boolean): Promise<Record<string, Cell>> {
    const folder = join(ROOT, "bench", "workloads", workload.name);
    const passes = Math.round(DISPATCHES_PER_STRETCH / workload.steps.length);
    // The answer after a single pass is far from settled, so it shows any dispatch that went missing.
    const plan = { warmup: workload.framesPerPass, frames: passes * workload.framesPerPass, repeats: quick ? 0 : 15 };
    const plainPlan = { ...plan, frames: Math.ceil(passes / 4) * workload.framesPerPass, repeats: quick ? 0 : 3 };

    const api = timeApi(folder, plan);
    const others = {
        plain: await timeBaseline(workload, plainPlan, plain(await dawnDevice(), codeIn(folder), workload)),
        tuned: await bestTuned(folder, workload, { ...plan, repeats: quick ? 0 : 5 }, quick ? [100] : BATCHES),
        command: timeCommands(folder, plan),
        CUDA: await timeFloor(workload, { ...plan, repeats: 5 }),
    };
    for (const [name, run] of Object.entries(others)) {
        if (run !== undefined) {
            checkAgree(`${workload.name} (${name})`, api, run);
        }
    }

    const perDispatch = (run: Stretch[]): number =>
        (secondsPerFrame(run) * workload.framesPerPass * 1e6) / workload.steps.length;
    return {
        workload: workload.name,
        "C API": perDispatch(api),
        "command line": perDispatch(others.command),
        plain: perDispatch(others.plain),
        tuned: perDispatch(others.tuned),
        "CUDA graph": others.CUDA === undefined ? null : perDispatch(others.CUDA),
        "× plain": perDispatch(others.plain) / perDispatch(api),
        "× tuned": perDispatch(others.tuned) / perDispatch(api),
    };
}

export default async function dispatch({ quick }: Options): Promise<Table[]> {
    // nvcc works while the first workload is timed.
    void cudaFloors();
    const rows: Record<string, Cell>[] = [];
    for (const workload of WORKLOADS) {
        rows.push(await measure(workload, quick));
    }
    return [{ title: "Small dispatches, in microseconds each", rows }];
}
