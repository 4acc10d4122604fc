// Typical kernels, each a simulation here: Orrery against the same WGSL, untouched, on Dawn.
import { appendFileSync, cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder, readNumPy } from "../../../tests/support/compute.ts";
import { dawnDevice } from "../../harness/dawn.ts";
import { type Plan, secondsPerFrame, timePlan } from "../../harness/measure.ts";
import { BUILD, isOnCpu, runProgram, timeApi } from "../../harness/orrery.ts";
import { loadOnDawn } from "../../harness/simulation-on-dawn.ts";
import { scratchFolder } from "../../harness/scratch.ts";
import type { Cell, Options, Table } from "../../harness/suite.ts";

const FRAME_SECONDS: number = 0.004;

function resultOfOrrery(folder: string): ArrayBuffer {
    return inScratchFolder((scratch) => {
        const dump = join(scratch, "result.npy");
        runProgram(join(BUILD, "orrery"), ["run", folder, "--frames", 1, "--dump", `Result=${dump}`]);
        return readNumPy(dump);
    });
}

function haveSameBytes(a: ArrayBufferView, b: ArrayBufferView): boolean {
    return Buffer.from(a.buffer).equals(Buffer.from(b.buffer));
}

/**
 * Integers must be equal, and floats within 1e-4 of the largest, since compilers order sums differently.
 * Returns roughly how many seconds a frame takes.
 */
async function checkResult(name: string, folder: string): Promise<number> {
    const isFloat = /Result: .*f32/.test(readFileSync(join(folder, "schema.ts"), "utf8"));
    const onDawn = await loadOnDawn(await dawnDevice(), folder);
    const view = (bytes: ArrayBuffer): Float32Array | Uint32Array => new (isFloat ? Float32Array : Uint32Array)(bytes);
    const before = view(await onDawn.read("Result"));
    const start = performance.now();
    await onDawn.run(1);
    const seconds = (performance.now() - start) / 1000;
    const expected = view(await onDawn.read("Result"));
    onDawn.destroy();
    if (haveSameBytes(expected, before)) {
        throw new Error(`${name} changes nothing on Dawn`);
    }
    const actual = view(resultOfOrrery(folder));
    if (haveSameBytes(actual, expected)) {
        return seconds;
    }
    let tolerance = 0;
    for (let i = 0; isFloat && i < expected.length; i++) tolerance = Math.max(tolerance, 1e-4 * Math.abs(expected[i]));
    const wrong = expected.findIndex((value, i) => !(Math.abs(actual[i] - value) <= tolerance));
    if (wrong >= 0) {
        throw new Error(`${name}: element ${wrong} is ${actual[wrong]}, but ${expected[wrong]} on Dawn`);
    }
    return seconds;
}

/** Checks a copy of the kernel that runs only its first workgroups. */
async function checkQuickly(name: string): Promise<Record<string, Cell>> {
    using folder = scratchFolder();
    cpSync(join(import.meta.dirname, name), folder.path, { recursive: true });
    appendFileSync(join(folder.path, "schema.ts"), "schema.shaders[0].workgroupCount = 256;\nschema.shaders[1].workgroupCount = 2;\n");
    await checkResult(name, folder.path);
    return { kernel: name, result: "agrees with Dawn" };
}

async function measure(name: string): Promise<Record<string, Cell>> {
    const folder = join(import.meta.dirname, name);
    const settings = { rounds: Math.min(Math.ceil(FRAME_SECONDS / (await checkResult(name, folder))), 25) };
    const plan: Plan = isOnCpu() ? { warmup: 1, frames: 1, repeats: 3 } : { warmup: 8, frames: 24, repeats: 5 };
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
        if (entry.isDirectory()) rows.push(await (quick ? checkQuickly : measure)(entry.name));
    }
    return [{ title: "Kernels: the time of one dispatch", rows }];
}
