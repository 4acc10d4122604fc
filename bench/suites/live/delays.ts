// From a slider's move, or a shader's save, to the picture that shows it.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, copyOf, edit, Run, until } from "../../../tests/live/client.ts";
import { Display, launchBrowser, onPath } from "../../../tests/live/desktop.ts";
import { CHANNEL_PICTURES } from "../../../web/live/records.ts";
import { median } from "../../harness/measure.ts";
import { isOnCpu, ROOT } from "../../harness/orrery.ts";
import type { Cell, Options, Table } from "../../harness/suite.ts";

type Row = Record<string, Cell>;

/** `change` returns when it was made, by Date.now, if that is not when it was called. */
async function time(
    what: string,
    repeats: number,
    change: (turn: number) => Promise<unknown>,
    isShown: (turn: number) => boolean,
    settle?: () => Promise<void>,
): Promise<Row> {
    const delays: number[] = [];
    for (let turn = 0; turn < repeats; turn++) {
        await settle?.();
        // Not in step with the frames.
        await sleep(40 + ((turn * 7) % 41));
        const called = Date.now();
        const [made, shown] = await Promise.all([change(turn), until(what, () => (isShown(turn) ? Date.now() : 0), 1)]);
        delays.push(shown - (typeof made === "number" ? made : called));
    }
    return { from: what, "median, ms": median(delays), "worst, ms": Math.max(...delays) };
}

/** Each save is new code, though the driver's cache may have it from an earlier run of this suite. */
function saver(file: string, original: string, variant: (turn: number) => string): (turn: number) => Promise<void> {
    return async (turn) => edit(file, turn ? variant(turn - 1) : original, variant(turn));
}

/** It is paused, and equal pictures are not sent again, so each one that comes shows a change. */
async function served(
    name: string,
    setting: string,
    shader: string,
    original: string,
    repeats: number,
    ...stilling: string[]
): Promise<Row[]> {
    const folder = copyOf(join(ROOT, "examples", name));
    const run = new Run(["serve", folder, ...(isOnCpu() ? ["--size", "320x180"] : [])]);
    const client = await Client.connect(await run.url());
    await client.send("pause", ...stilling);
    await until("the pause", () => client.state.simulation?.paused);
    let latest = "";
    client.onRecord = (channel, bytes) =>
        (latest = channel === CHANNEL_PICTURES ? Buffer.from(bytes).toString("latin1") : latest);
    await client.allowPictures(1e6);
    let last = await until("a picture", () => latest);
    const isNew = (): boolean => latest !== last;
    // A finer picture follows each change.
    const settle = async (): Promise<void> => {
        do {
            last = latest;
            await sleep(isOnCpu() ? 600 : 130);
        } while (isNew());
    };
    const save = saver(join(folder, shader), original, (turn) => `${original}${0.5 + 0.04 * turn} * `);
    const rows = [
        await time(
            `a command to ${name}'s JPEG`,
            repeats,
            (turn) => client.send(`set ${setting}=${0.4 + turn / 20}`),
            isNew,
            settle,
        ),
        await time(`a saved shader to ${name}'s JPEG`, repeats, save, isNew, settle),
    ];
    await run.stop();
    return rows;
}

async function inWindow(repeats: number): Promise<Row[]> {
    const [display, browser] = await Promise.all([Display.start(), launchBrowser()]);
    const folder = copyOf();
    const run = new Run(["run", folder, "--no-browser"], folder, display.environment);
    const page = await browser.newPage();
    await page.goto((await run.url()).href);
    display.xdotool("search", "--name", "Dish - Orrery", "windowmove", 0, 0);
    const slider = await page.getByRole("slider", { name: "Red" }).elementHandle();
    const slide = async (turn: number): Promise<number | undefined> =>
        slider?.evaluate((input: HTMLInputElement, value) => {
            input.valueAsNumber = value;
            input.dispatchEvent(new Event("input"));
            return Date.now();
        }, turn % 2);
    const save = saver(join(folder, "paint.wgsl"), "Params.blue", (turn) => `${turn + 1}.0 / 255.0`);
    const rows = [
        await time(
            "a slider in Chromium to a small window under Xvfb",
            repeats,
            slide,
            (turn) => display.pixels(9, 9)[0] === 255 * (turn % 2),
        ),
        await time("a saved shader to that window", repeats, save, (turn) => display.pixels(9, 9)[2] === turn + 1),
    ];
    await Promise.all([run.stop(), browser.close()]);
    display.stop();
    return rows;
}

export async function delays({ quick }: Options): Promise<Table> {
    const repeats = quick ? 2 : 7;
    const hasDesktop = isOnCpu() && ["Xvfb", "xdotool", "chromium"].every(onPath);
    return {
        title: "Delays of a live run",
        rows: [
            ...(await served("slime-mould", "post.vignette", "dish.wgsl", "return vec4f(", repeats)),
            ...(await served("mesh-deformer", "exposure", "surface.wgsl", "return vec4f(", repeats, "set orbit=0")),
            ...(hasDesktop ? await inWindow(repeats) : []),
        ],
    };
}
