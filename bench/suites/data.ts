// Large buffers to and from the disk, and what recording costs a run.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkClose, median } from "../harness/measure.ts";
import { BUILD, isOnCpu, ROOT, runProgram } from "../harness/orrery.ts";
import { scratchFolder } from "../harness/scratch.ts";
import type { Options, Table } from "../harness/suite.ts";

interface Timing {
    work: string;
    seconds: number[];
    megabytes: number;
}

function transfers(folder: string, mebibytes: number): Table {
    const args = [join(ROOT, "bench/workloads/large-buffer"), join(folder, "words.npy"), mebibytes];
    const timings: Timing[] = runProgram(join(BUILD, "bench", "transfer"), args).trim().split("\n").map((line) => JSON.parse(line));
    const ms = Object.fromEntries(timings.map(({ work, seconds }) => [work, 1000 * median(seconds)]));
    const rows = timings.slice(4).map(({ work, megabytes }) => {
        const [copy, disk] = work === "load" || work === "resume" ? [ms["copy in"], ms.read] : [ms["copy out"], ms.write];
        return { work, "ms": ms[work], "copy, ms": copy, "disk, ms": disk, "× their sum": ms[work] / (copy + disk), "host MiB so far": megabytes };
    });
    return { title: `A buffer of ${mebibytes} MiB`, rows };
}

function recordings(folder: string, frames: number, size: string): Table {
    const sim = join(ROOT, "examples/pendulum-wave");
    const every = frames / 20;
    const outputs: Record<string, (string | number)[]> = {
        "nothing": [],
        "a row of CSV each frame": ["--series", join(folder, "series.csv")],
        [`20 PNG files of ${size}`]: ["--size", size, "--png", join(folder, "picture.png"), "--png-every", every],
        "20 checkpoints": ["--checkpoint", join(folder, "run.ckpt"), "--checkpoint-every", every],
    };
    const runs = Object.entries(outputs).map(([recording, args]) => {
        const start = performance.now();
        const result = runProgram(join(BUILD, "orrery"), ["run", sim, "--frames", frames, "--json", ...args]);
        return { recording, ms: performance.now() - start, readback: JSON.parse(result).readback };
    });
    runs.forEach(({ recording, readback }) => checkClose(recording, readback, runs[0].readback, 0));
    const [heading, ...lines] = readFileSync(join(folder, "series.csv"), "utf8").trim().split("\n");
    const period = lines[frames - 1].split(",")[heading.split(",").indexOf("Readback.period")];
    checkClose("the last row's period", period, runs[0].readback.Readback.period, 0);
    checkClose("the count of pictures", readdirSync(folder).filter((name) => name.endsWith(".png")).length, 20, 0);
    return {
        title: `Recording ${frames.toLocaleString("en")} frames of the pendulum wave, from launch to exit`,
        rows: runs.map(({ recording, ms }) => ({ recording, ms, "× nothing": ms / runs[0].ms })),
    };
}

export default async function data({ quick }: Options): Promise<Table[]> {
    using folder = scratchFolder();
    return [
        transfers(folder.path, quick ? 12 : isOnCpu() ? 128 : 1024),
        recordings(folder.path, quick ? 20 : isOnCpu() ? 2000 : 100_000, quick ? "64x36" : "1280x720"),
    ];
}
