// The slime mould under `orrery serve`, with more and more being asked of the loop.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, Run, until } from "../../../tests/live/client.ts";
import { PACE_FASTEST } from "../../../web/panel/protocol.ts";
import { CHANNEL_PICTURES } from "../../../web/live/records.ts";
import { checkClose, median, secondsPerFrame } from "../../harness/measure.ts";
import { isOnCpu, ROOT, timeApi } from "../../harness/orrery.ts";
import type { Options, Table } from "../../harness/suite.ts";

const FOLDER: string = join(ROOT, "examples/slime-mould");
/** Longer than two of the loop's tallies, so that its last one lies wholly within. */
const SPELL: number = 1100;
const AUDIENCES = ["no page", "the panel", "the panel and pictures"] as const;
type Audience = (typeof AUDIENCES)[number];

async function watch(url: URL, audience: Audience): Promise<Client> {
    const client = await Client.connect(url);
    if (audience === "no page") {
        client.close();
    } else if (audience === "the panel and pictures") {
        client.onRecord = (channel) =>
            void (channel >= CHANNEL_PICTURES && client.allowPictures(client.pictures + 2).catch(() => null));
        await client.allowPictures(2);
    }
    return client;
}

/** By the loop's own tally. A new page is first given the last state that any page saw. */
async function stepsPerSecond(url: URL, audience: Audience): Promise<number> {
    const watcher = await watch(url, audience);
    await sleep(SPELL);
    const reader = await Client.connect(url);
    const first = reader.state;
    await until("a fresh state", () => reader.state !== first, 2);
    watcher.close();
    reader.close();
    return reader.state.stepsPerSecond;
}

/** Of the thread that runs the simulation, which Linux counts in hundredths. */
function processorSeconds(run: Run): number {
    const fields = readFileSync(`/proc/${run.child.pid}/task/${run.child.pid}/stat`, "utf8").split(" ");
    return (Number(fields[13]) + Number(fields[14])) / 100;
}

async function realTimeRow(run: Run, audience: Audience, seconds: number): Promise<Table["rows"][0]> {
    const client = await watch(await run.url(), audience);
    const before = processorSeconds(run);
    await sleep(1000 * seconds);
    client.close();
    return {
        watching: audience,
        "loop's thread busy, %": (100 * (processorSeconds(run) - before)) / seconds,
        "pictures a second": client.pictures ? client.pictures / seconds : null,
        "Mbit/s": client.pictures ? (8e-6 * client.pictureBytes) / seconds : null,
    };
}

export async function loads({ quick }: Options): Promise<Table[]> {
    const small = quick || isOnCpu();
    const settings = { doubling: 0.5, ...(small && { GRID: 256, MOST_AGENTS: 60_000, count: 50_000 }) };
    const grown = small ? 160 : 992;
    const batch = timeApi(FOLDER, { warmup: grown, frames: small ? 50 : 3000, repeats: 3 }, settings);
    const run = new Run([
        "serve",
        FOLDER,
        ...Object.entries(settings).flatMap(([key, value]) => ["--set", `${key}=${value}`]),
    ]);
    const url = await run.url();
    const driver = await Client.connect(url);
    await driver.send("pause", "act restart");
    await until("the restart", () => driver.state.simulation?.paused && driver.state.simulation.step === 0);
    await driver.send(...Array<string>(grown).fill("step"));
    await until("the mould to grow", () => driver.state.simulation?.step === grown);
    await sleep(100);
    checkClose("agents awake in the live run", driver.value("Agents awake"), batch[0].readback.Readback.awake, 0.1);
    driver.close();

    const rates: number[][] = AUDIENCES.map(() => []);
    for (let round = 0; round < (quick ? 1 : 3); round++) {
        for (const [index, audience] of AUDIENCES.entries()) {
            // A step's cost changes with the mould's age.
            await driver.send("act restart", "resume", `pace ${PACE_FASTEST}`);
            rates[index].push(await stepsPerSecond(url, audience));
        }
    }
    await driver.send("pace 0");
    const realTime = [];
    for (const audience of AUDIENCES) {
        realTime.push(await realTimeRow(run, audience, quick ? 0.5 : 2));
    }
    await run.stop();

    const baseline = 1 / secondsPerFrame(batch);
    const flatOut = [
        ["a batch run", baseline] as const,
        ...AUDIENCES.map((audience, index) => [audience, median(rates[index])] as const),
    ];
    return [
        {
            title: "Serving the slime mould, as fast as it goes",
            rows: flatOut.map(([watching, rate]) => ({
                watching,
                "steps a second": rate,
                "% of batch": (100 * rate) / baseline,
            })),
        },
        { title: "Serving the slime mould in real time, at 1280 × 720", rows: realTime },
    ];
}
