// The two large examples: the slime mould beside the usual way of writing it, and the deformer beside its memory traffic.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { timeCudaCopy } from "../../harness/cuda.ts";
import { checkClose, median, secondsPerFrame } from "../../harness/measure.ts";
import { BUILD, ROOT, runProgram, timeApi } from "../../harness/orrery.ts";
import { scratchFolder } from "../../harness/scratch.ts";
import type { Cell, Options, Table } from "../../harness/suite.ts";
import { timeTraffic } from "../drawing/baselines.ts";
import { type Colony, describeColony, timeSlimeBaseline } from "./slime.ts";

const SLIME: string = join(ROOT, "examples", "slime-mould");
const DEFORMER: string = join(ROOT, "examples", "mesh-deformer");
// Two runs of this chaotic model can differ by a sixth, so the means over several seeds are compared.
const SEEDS = 8;
const STATISTICAL_TOLERANCE = 0.1;

function arrayIn(npy: string): ArrayBuffer {
    const bytes = readFileSync(npy);
    return new Uint8Array(bytes.subarray(10 + bytes.readUInt16LE(8))).buffer;
}

function growColony(grid: number, count: number, frames: number, seed: number): Colony {
    using folder = scratchFolder();
    const dumps = ["Agents", "Trail"].flatMap((name) => ["--dump", `${name}=${join(folder.path, name)}.npy`]);
    runProgram(join(BUILD, "orrery"), ["run", SLIME, "--frames", frames, "--seed", seed, "--set", `GRID=${grid}`, "--set", `count=${count}`, ...dumps]);
    const fed = new Float32Array(arrayIn(join(folder.path, "Agents.npy"))).filter((_, i) => i % 4 === 3);
    const density = new Float32Array(new Uint32Array(arrayIn(join(folder.path, "Trail.npy"))).map((word) => word % 2 ** 25));
    return describeColony(fed, density.map((units) => units / 16384));
}

function meanOf(colonies: Colony[]): Colony {
    const mean = (key: keyof Colony): number => colonies.reduce((sum, colony) => sum + colony[key], 0) / colonies.length;
    return { awake: mean("awake"), meanFed: mean("meanFed"), meanDensity: mean("meanDensity"), veins: mean("veins") };
}

async function slimeRow(grid: number, count: number, quick: boolean): Promise<Record<string, Cell>> {
    // A million agents are all there after 12 s, which is 720 steps.
    const plan = quick ? { warmup: 32, frames: 16, repeats: 1 } : { warmup: 1600, frames: 160, repeats: 3 };
    const ours = secondsPerFrame(timeApi(SLIME, plan, { GRID: grid, count }));
    const [colonies, baselines, times]: [Colony[], Colony[], number[]] = [[], [], []];
    for (let seed = 0; seed < (quick ? 1 : SEEDS); seed++) {
        colonies.push(growColony(grid, count, plan.warmup + plan.frames * plan.repeats, seed));
        const [run, grown] = await timeSlimeBaseline(grid, count, plan, seed);
        baselines.push(grown);
        times.push(secondsPerFrame(run));
    }
    const [colony, theirs, dawn] = [meanOf(colonies), meanOf(baselines), median(times)];
    const both = (key: keyof Colony, digits: number): string => `${colony[key].toFixed(digits)} / ${theirs[key].toFixed(digits)}`;
    const row = {
        agents: count,
        "Orrery, µs": 1e6 * ours,
        "Dawn, µs": 1e6 * dawn,
        "times as fast": dawn / ours,
        awake: both("awake", 0),
        "mean food level": both("meanFed", 3),
        "mean density": both("meanDensity", 3),
        "share in veins": both("veins", 3),
    };
    checkClose(`the colony ${JSON.stringify(row)}`, colony, theirs, STATISTICAL_TOLERANCE);
    return row;
}

async function deformerRow(rings: number, sectors: number, frames: number): Promise<Record<string, Cell>> {
    const known = JSON.parse(readFileSync(join(DEFORMER, "expect.json"), "utf8"));
    const size = { RINGS: rings, SECTORS: sectors };
    const [settled] = timeApi(DEFORMER, { warmup: known.frames, frames: 0, repeats: 0 }, { ...size, ...known.set });
    checkClose("the pole", settled.readback.Readback.displacement, known.values["Readback.displacement"].value, 1e-3);
    const seconds = secondsPerFrame(timeApi(DEFORMER, { warmup: 20, frames, repeats: 5 }, size));
    const vertices = (rings + 1) * (sectors + 1);
    const bytes = 2 * 64 * vertices;
    const [floor, copy] = [await timeTraffic(bytes, frames), await timeCudaCopy(bytes)];
    return { vertices, "Orrery, µs": 1e6 * seconds, "floor, µs": 1e6 * floor, "CUDA copy, µs": copy && 1e6 * copy, "times the floor": seconds / floor };
}

export default async function showcase({ quick }: Options): Promise<Table[]> {
    const slime = quick ? [await slimeRow(512, 50_000, true)] : [await slimeRow(2048, 400_000, false), await slimeRow(2048, 1_000_000, false)];
    const deformer = quick ? [await deformerRow(16, 24, 10)] : [await deformerRow(128, 192, 1000), await deformerRow(1632, 2448, 30)];
    return [
        { title: "A step of the slime mould (statistics are Orrery's / Dawn's)", rows: slime },
        { title: "A step of the mesh deformer", rows: deformer },
    ];
}
