// Typical kernels, each a simulation here: Orrery against the same WGSL, untouched, on Dawn.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder, readNumPy } from "../../../tests/support/compute.ts";
import { dawnDevice } from "../../harness/dawn.ts";
import { type Plan, secondsPerFrame, timePlan } from "../../harness/measure.ts";
import { BUILD, isOnCpu, runProgram, timeApi } from "../../harness/orrery.ts";
import { loadOnDawn } from "../../harness/simulation-on-dawn.ts";
import type { Cell, Options, Table } from "../../harness/suite.ts";

function resultOfOrrery(folder: string): ArrayBuffer {
    return inScratchFolder((scratch) => {
        const dump = join(scratch, "result.npy");
        runProgram(join(BUILD, "orrery"), ["run", folder, "--frames", 1, "--dump", `Result=${dump}`]);
        return readNumPy(dump);
    });
}

/** Integers must be equal, and floats within 1e-4 of the largest, since compilers order sums differently. */
async function checkResult(name: string, folder: string, isFloat: boolean): Promise<void> {
    const onDawn = await loadOnDawn(await dawnDevice(), folder);
    const view = (bytes: ArrayBuffer): Float32Array | Uint32Array => new (isFloat ? Float32Array : Uint32Array)(bytes);
    const before = view(await onDawn.read("Result"));
    await onDawn.run(1);
    const expected = view(await onDawn.read("Result"));
    onDawn.destroy();
    if (expected.every((value, i) => value === before[i])) {
        throw new Error(`${name} changes nothing on Dawn`);
    }
    let tolerance = 0;
    for (const value of isFloat ? expected : []) tolerance = Math.max(tolerance, 1e-4 * Math.abs(value));
    const actual = view(resultOfOrrery(folder));
    const wrong = expected.findIndex((value, i) => !(Math.abs(actual[i] - value) <= tolerance));
    if (wrong >= 0) {
        throw new Error(`${name}: element ${wrong} is ${actual[wrong]}, but ${expected[wrong]} on Dawn`);
    }
}

async function measure(name: string, quick: boolean): Promise<Record<string, Cell>> {
    const folder = join(import.meta.dirname, name);
    const schema = readFileSync(join(folder, "schema.ts"), "utf8");
    await checkResult(name, folder, /Result: .*f32/.test(schema));
    if (quick) return { kernel: name, "Orrery, µs": null, "Dawn, µs": null, "Orrery / Dawn": null };
    const settings = { rounds: isOnCpu() ? 1 : 25 };
    const plan: Plan = isOnCpu() ? { warmup: 1, frames: 1, repeats: 3 } : { warmup: 4, frames: 8, repeats: 5 };
    const orrery = secondsPerFrame(timeApi(folder, plan, settings));
    const onDawn = await loadOnDawn(await dawnDevice(), folder, settings);
    const dawn = secondsPerFrame(await timePlan(plan, (frames) => onDawn.run(frames).then(() => ({}))));
    onDawn.destroy();
    const scale = 1e6 / onDawn.dispatches;
    return { kernel: name, "Orrery, µs": orrery * scale, "Dawn, µs": dawn * scale, "Orrery / Dawn": orrery / dawn };
}

export default async function kernels({ quick }: Options): Promise<Table[]> {
    const rows: Record<string, Cell>[] = [];
    for (const entry of readdirSync(import.meta.dirname, { withFileTypes: true })) {
        if (entry.isDirectory()) rows.push(await measure(entry.name, quick));
    }
    return [{ title: "Kernels: the time of one dispatch", rows }];
}
