// One sweep of many small runs, against launching the program for each.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkClose, median } from "../harness/measure.ts";
import { BUILD, ROOT, runProgram, timeCommand } from "../harness/orrery.ts";
import { scratchFolder } from "../harness/scratch.ts";
import type { Cell, Options, Table } from "../harness/suite.ts";

const SIMULATION: string = join(ROOT, "examples", "pendulum-wave");

interface Case {
    title: string;
    name: string;
    frames: number;
}

const CASES: Case[] = [
    { title: "a parameter, 10 frames", name: "gravity", frames: 10 },
    { title: "a parameter, 100 frames", name: "gravity", frames: 100 },
    { title: "a constant, 10 frames", name: "CYCLE", frames: 10 },
];

/** Run k has the value k + 1. The results come before any quoted cell. */
function timeSweep(sweep: Case, runs: number): { seconds: number; rows: Record<string, number>[] } {
    using folder = scratchFolder();
    const file = join(folder.path, "sweep.csv");
    const start = performance.now();
    runProgram(join(BUILD, "orrery"), ["sweep", SIMULATION, "--frames", sweep.frames, "--vary", `${sweep.name}=1:${runs}`, "--out", file]);
    const seconds = (performance.now() - start) / 1000;
    const [header, ...lines] = readFileSync(file, "utf8").trimEnd().split("\n").map((line) => line.split(","));
    return { seconds, rows: lines.map((cells) => Object.fromEntries(header.map((name, i) => [name, Number(cells[i])]))) };
}

function measure(sweep: Case, runs: number, launches: number): Record<string, Cell> {
    const { seconds, rows } = timeSweep(sweep, runs);
    const launchSeconds = Array.from({ length: launches }, (_, i) => {
        const run = runs - 1 - Math.floor((i * runs) / launches);
        const alone = timeCommand(SIMULATION, sweep.frames, { [sweep.name]: run + 1 });
        for (const [field, value] of Object.entries(alone.readback.Readback)) {
            checkClose(`${field} of run ${run} (${sweep.title})`, rows[run][`Readback.${field}`], value, 0);
        }
        return alone.seconds;
    });
    return {
        varying: sweep.title,
        "sweep, s": seconds,
        "one launch, s": median(launchSeconds),
        "× launches": (runs * median(launchSeconds)) / seconds,
    };
}

export default async function sweep({ quick }: Options): Promise<Table[]> {
    const [runs, launches] = quick ? [3, 1] : [100, 3];
    const rows = CASES.map((each) => measure(each, runs, launches));
    return [{ title: `${runs} runs as one sweep, against ${runs} times the median of ${launches} launches`, rows }];
}
