// The served page says what is so: about plots, copied options, a silent line and a run that has ended.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { PNG } from "pngjs";
import { PROGRAM } from "../support/places.ts";
import { Client, copyOf, PATIENCE, Run, until } from "./client.ts";
import { launchBrowser } from "./desktop.ts";

const folder = copyOf(path.join(import.meta.dirname, "wave"));
const run = new Run(["serve", folder, "--seed", "3", "--set", "GAIN=2"], folder);
const faults = [];
let browser, context, page, client;

async function openTab() {
    const tab = await context.newPage();
    await tab.goto((await run.url()).href);
    await tab.getByRole("slider", { name: "Level" }).waitFor();
    return tab;
}

before(async () => {
    browser = await launchBrowser();
    context = await browser.newContext({
        viewport: { width: 844, height: 390 },
        hasTouch: true,
        locale: "en-GB",
        permissions: ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(PATIENCE);
    context.on("weberror", (error) => faults.push(error.error().stack));
    client = await Client.connect(await run.url());
    page = await openTab();
});

after(async () => {
    await browser?.close();
    run.child.kill("SIGKILL");
    assert.deepEqual(faults, []);
});

const button = (name) => page.getByRole("button", { name, exact: true });
const field = (name, tab = page) => tab.getByRole("textbox", { name: `${name}, as a number` });
const status = (text) => page.getByRole("status").filter({ hasText: text });
const figure = (text) => page.locator("figure", { hasText: text });

async function type(name, text, tab = page) {
    await field(name, tab).fill(text);
    await tab.keyboard.press("Enter");
}

async function plot(name) {
    await page.getByLabel("Value to plot").fill(name);
    await page.keyboard.press("Enter");
}

async function copied(name) {
    await button(name).click();
    await button("Copied").waitFor();
    return page.evaluate("navigator.clipboard.readText()");
}

async function savedRows() {
    const [download] = await Promise.all([page.waitForEvent("download"), button("Save the plot of Readback.wave as CSV").click()]);
    const [heading, ...lines] = fs.readFileSync(await download.path(), "utf8").trimEnd().split("\n");
    assert.deepEqual([download.suggestedFilename(), heading], ["wave.csv", "time,Readback.wave"]);
    return lines.map((line) => line.split(",").map(Number));
}

/** Within the window, and under nothing else. */
const isInSight = (locator) =>
    locator.evaluate((part) => {
        const { x, y, width, height } = part.getBoundingClientRect();
        return part.contains(part.ownerDocument.elementFromPoint(x + width / 2, y + height / 2));
    });

test("on a phone either way up, it opens on the picture and a slider, and nothing covers a control", async () => {
    for (const viewport of [{ width: 390, height: 844 }, { width: 844, height: 390 }]) {
        await page.setViewportSize(viewport);
        await page.locator("h1").scrollIntoViewIfNeeded();
        await until("the picture", () => isInSight(page.getByRole("application")));
        assert.ok(await isInSight(page.getByRole("slider", { name: "Level" })));
        for (const slider of await page.getByRole("slider").all()) {
            await slider.evaluate((part) => part.scrollIntoView({ block: "start" }));
            assert.ok(await isInSight(slider));
        }
    }
});

test("a typed number is the one that is used and shown", async () => {
    await type("Level", "80,000");
    await type("Gravity", "9.8149");
    await until("the values", () => client.value("Level") === 80000 && client.value("Gravity") === 9.8149);
    await type("Gravity", "heavy");
    await status("is not a number").waitFor();
    assert.equal(await field("Gravity").inputValue(), "9.8149");
});

test("a plot has every step at any pace, also after a reload, and its hover gives the time", async () => {
    await client.send("pace 1024");
    await until("many steps", () => client.state.simulation.step > 6000);
    await client.send("pause", "pace 0");
    await until("the pause", () => client.state.simulation.paused);
    await page.reload();
    const rows = await savedRows();
    assert.equal(rows.length, client.state.simulation.step);
    rows.slice(0, 1000).forEach(([time, value], step) => {
        assert.ok(Math.abs(time - (step + 1) / 60) < 1e-8);
        assert.ok(Math.abs(value - (step === 777 ? 7 : 0.1 * Math.sin(step))) < 1e-3);
    });
    const chart = figure("Wave").locator(".u-over");
    await until("the history", async () => {
        await chart.hover({ position: { x: 60, y: 40 } });
        await chart.hover({ position: { x: 3, y: 40 } });
        return parseFloat(await figure("Wave").getByText(/^[\d.]+ s$/).textContent()) < 0.05 * rows.at(-1)[0];
    });
    await client.send("resume");
});

test("a nearly flat plot and a huge one are drawn", async () => {
    for (const name of ["Readback.flat", "Readback.huge"]) {
        await plot(name);
        const lineWidth = (canvas) => {
            const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            return data.filter((red, at) => at % 4 === 0 && red > 200 && data[at + 2] < 120).length / canvas.width;
        };
        await until(`the line of ${name}`, async () => (await figure(name).locator("canvas").evaluate(lineWidth)) > 0.7);
    }
});

test("a wrong plot name and a screenshot are answered in sight", async () => {
    await plot("Readback.wav");
    const refusal = page.getByRole("alert").filter({ hasText: "did you mean `wave`" });
    await until("the refusal", () => isInSight(refusal));
    assert.equal(await page.getByLabel("Value to plot").inputValue(), "Readback.wav");
    await button("Save a screenshot").click();
    await status("wave-001.png").waitFor();
});

test("the copied options give the same numbers and picture in batch", async () => {
    await button("Moon").click();
    await type("Level", "12");
    const { x, y, width, height } = await page.getByRole("application").boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + 90, y + height / 2 + 30);
    await page.mouse.up();
    await type("Level", "13");
    await page.locator("output", { hasText: "3027.62" }).waitFor();
    await button("Save a screenshot").click();
    await status("wave-002.png").waitFor();

    const command = `"$0" run . --frames 2 --json --png batch.png ${await copied("Copy as --set")}`;
    const { readback } = JSON.parse(execFileSync("sh", ["-c", command, PROGRAM], { cwd: folder, stdio: "pipe" }));
    assert.ok(Math.abs(readback.Readback.mix - (2 * 13 + 1.62 + 3000)) < 1e-3);
    const [unturned, live, batch] = ["wave-001", "wave-002", "batch"].map(
        (name) => PNG.sync.read(fs.readFileSync(path.join(folder, `${name}.png`))).data,
    );
    const differing = (other) => live.filter((byte, at) => Math.abs(byte - other[at]) > 8).length;
    assert.ok(differing(unturned) > 1000 && differing(batch) < 20);
});

test("eight tabs all work, also once the first has closed", async () => {
    const tabs = [];
    while (tabs.length < 7) {
        tabs.push(await openTab());
    }
    await type("Level", "41", tabs[6]);
    await until("the first tab", async () => (await field("Level").inputValue()) === "41");
    await page.close();
    page = tabs.pop();
    await page.getByText("Loading…").waitFor({ state: "hidden" });
    await type("Level", "42", tabs[5]);
    await until("the last tab", async () => (await field("Level").inputValue()) === "42");
    await Promise.all(tabs.map((tab) => tab.close()));
});

test("a suspended server is noticed, and a value that never arrived is taken back", async () => {
    await type("Level", "43");
    await page.locator("output", { hasText: "3087.62" }).waitFor();
    run.child.kill("SIGSTOP");
    await type("Level", "99");
    await until("the notice", () => isInSight(status("does not answer")));
    assert.equal(await page.locator("[aria-label='Level, as a number']").inputValue(), "43");
    run.child.kill("SIGCONT");
    await status("does not answer").waitFor({ state: "hidden" });
    await button("Moon").click();
    await client.send("pace 1024");
    await until("the peak", async () => Number((await page.locator(".clock").textContent()).split(" ")[0]) > 200);
});

test("after the run has ended, the notice stays in sight, and values and plots can be kept", async () => {
    await run.stop();
    await button("Copy as --set").scrollIntoViewIfNeeded();
    await until("the notice", () => isInSight(status("Start it again")));
    assert.match(await copied("Copy as --set"), /^--preset Moon --seed 3 --set GAIN=2 --set Params.level=\d+ --set camera/);
    assert.equal(Math.max(...(await savedRows()).map(([, value]) => value)), 7);
});
