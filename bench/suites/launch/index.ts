// What a person waits for: a launch, a check, a larger simulation and a picture. All are timed from launch to exit.
import { randomInt } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decode, encode } from "fast-png";
import { inScratchFolder } from "../../../tests/support/compute.ts";
import { checkClose, median } from "../../harness/measure.ts";
import { BUILD, driverEnvironment, meterProgram, ROOT, timeCommand, type Usage } from "../../harness/orrery.ts";
import type { Cell, Options, Table } from "../../harness/suite.ts";
import { generate, type Shape } from "./generated.ts";

const ORRERY: string = join(BUILD, "orrery");
const EXAMPLES: string = join(ROOT, "examples");
const USUAL: Shape = { shaders: 10, functions: 20, statements: 50 };
const PARTS: [string, keyof Shape][] = [["schema", "shaders"], ["script", "statements"], ["shader", "functions"]];

function repeat<Result>(count: number, work: () => Result): Result[] {
    return Array.from({ length: count }, work);
}

function runGenerated(folder: string, hash: number): number {
    const { seconds, output } = meterProgram(ORRERY, ["run", folder, "--frames", 1, "--json"]);
    checkClose("the generated simulation's hash", JSON.parse(output).readback.Readback.hash, hash, 0);
    return seconds;
}

/** Each program has shaders of its own, and meets them twice. */
function launchTwice(folder: string, shaders: number): { orrery: number[]; bare: number[] } {
    const { codes } = generate(folder, { ...USUAL, shaders }, randomInt(2 ** 30));
    const { hash } = generate(folder, { ...USUAL, shaders }, randomInt(2 ** 30));
    return {
        bare: repeat(2, () => meterProgram(join(BUILD, "bench", "bare"), codes, driverEnvironment()).seconds),
        orrery: repeat(2, () => runGenerated(folder, hash)),
    };
}

function launchTable(shaders: number, repeats: number): Table {
    const runs = repeat(repeats, () => inScratchFolder((folder) => launchTwice(folder, shaders)));
    const rows = ["new to the driver", "in the driver's cache"].map((state, i) => {
        const [orrery, bare] = [median(runs.map((run) => run.orrery[i])), median(runs.map((run) => run.bare[i]))];
        return { shaders: state, "Orrery, ms": 1000 * orrery, "bare, ms": 1000 * bare, "ms more": 1000 * (orrery - bare), "× bare": bare / orrery };
    });
    return { title: `Launch, one frame and exit, with ${shaders} shaders`, rows };
}

/** The median run. It throws if the check finds an error. */
function check(folder: string, repeats: number): Usage {
    const runs = repeat(repeats, () => meterProgram(ORRERY, ["check", folder, "--no-device"]));
    return runs.sort((a, b) => a.seconds - b.seconds)[repeats >> 1];
}

function checkTable(repeats: number): Table {
    const names = readdirSync(EXAMPLES, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    const times = names.map(({ name }) => ({ name, ms: 1000 * check(join(EXAMPLES, name), repeats).seconds }));
    times.sort((a, b) => a.ms - b.ms);
    const idle = 1000 * median(repeat(repeats, () => meterProgram(ORRERY, ["--version"]).seconds));
    const picks = { quickest: 0, median: times.length >> 1, slowest: times.length - 1 };
    return {
        title: `Checking each of ${times.length} examples, without the GPU`,
        rows: Object.entries(picks).map(([rank, i]) => ({ example: `${rank}: ${times[i].name}`, ms: times[i].ms, "orrery --version, ms": idle })),
    };
}

function growthRow(part: string, key: keyof Shape, quick: boolean): Record<string, Cell> {
    const [usual, tenfold, hundredfold] = [1, 10, 100].map((factor) =>
        inScratchFolder((folder) => {
            const { hash } = generate(folder, { ...USUAL, shaders: 1, [key]: factor * USUAL[key] }, 1);
            if (factor === 10) {
                runGenerated(folder, hash);
            }
            return check(folder, quick || factor === 100 ? 1 : 3);
        }),
    );
    return {
        "what grows": `${part}, from ${USUAL[key]} ${key}`,
        "usual, ms": 1000 * usual.seconds,
        "time at 10×": tenfold.seconds / usual.seconds,
        "time at 100×": hundredfold.seconds / usual.seconds,
        "usual, MiB": usual.mebibytes,
        "memory at 10×": tenfold.mebibytes / usual.mebibytes,
        "memory at 100×": hundredfold.mebibytes / usual.mebibytes,
    };
}

/** The pictures are of one scene, so they must be equally bright. */
function pictureTable(sizes: string[], repeats: number): Table {
    const scene = join(EXAMPLES, "mesh-deformer");
    const without = Math.min(...repeat(repeats, () => timeCommand(scene, 1).seconds));
    let firstLight: number | undefined;
    const rows = sizes.map((size) =>
        inScratchFolder((folder) => {
            const file = join(folder, "picture.png");
            const args = ["run", scene, "--frames", 1, "--size", size, "--png", file];
            const seconds = Math.min(...repeat(repeats, () => meterProgram(ORRERY, args).seconds)) - without;
            const picture = decode(readFileSync(file));
            const light = (picture.data as Uint8Array).reduce((sum, value, i) => sum + (i % picture.channels < 3 ? value : 0), 0) / picture.data.length;
            checkClose(`the brightness at ${size}`, light, (firstLight ??= light), 0.05);
            const start = performance.now();
            encode(picture);
            return { size, "added, ms": 1000 * seconds, "fast-png's encoding alone, ms": performance.now() - start };
        }),
    );
    return { title: "Drawing a picture and saving it with --png", rows };
}

export default async function launch({ quick }: Options): Promise<Table[]> {
    const repeats = quick ? 1 : 3;
    return [
        launchTable(quick ? 2 : 20, repeats),
        checkTable(repeats),
        { title: "Checking larger simulations", rows: PARTS.map(([part, key]) => growthRow(part, key, quick)) },
        quick ? pictureTable(["320x180", "480x270"], 1) : pictureTable(["1280x720", "1920x1080"], 2),
    ];
}
