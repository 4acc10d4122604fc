// The real window under Xvfb, driven from its own keys and mouse and from the real panel in Chromium.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { PNG } from "pngjs";
import { Client, copyOf, edit, PATIENCE, Run, until } from "./client.ts";
import { Display, launchBrowser } from "./desktop.ts";

const folder = copyOf();
const opened = path.join(folder, "opened");
const SIDE = { x: 900, y: 600 };
let display, browser, run, client, page, mainWindow, sideWindow;

before(async () => {
    fs.writeFileSync(path.join(folder, "xdg-open"), `#!/bin/sh\necho "$1" >> "${opened}"\n`, { mode: 0o755 });
    [display, browser] = await Promise.all([Display.start(), launchBrowser()]);
    run = new Run(["run", folder], folder, { ...display.environment, PATH: `${folder}:${process.env.PATH}` });
    client = await Client.connect(await run.url());
    [mainWindow, sideWindow] = ["Dish - Orrery", "Dish - side"].map((name) =>
        display.xdotool("search", "--name", name),
    );
    display.xdotool(
        "windowmove",
        mainWindow,
        0,
        0,
        "windowmove",
        sideWindow,
        SIDE.x,
        SIDE.y,
        "windowfocus",
        mainWindow,
    );
    page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE);
});

after(async () => {
    await browser?.close();
    run?.child.kill();
    await run?.ended;
    display?.stop();
});

const shows = (x, y, color) => until(`${color} at ${x}, ${y}`, () => String(display.pixels(x, y)) === String(color));
const simulation = () => client.state.simulation;
const WHITE = [255, 255, 255];

test("the browser is given an address that works once, and not the token", async () => {
    const address = await until("the browser", () => fs.existsSync(opened) && fs.readFileSync(opened, "utf8").trim());
    const url = await run.url();
    assert.ok(!address.includes(url.searchParams.get("token")));
    await page.goto(address);
    assert.equal(page.url(), url.href);
    assert.equal((await fetch(address)).status, 403);
    await page.getByRole("heading", { name: "Dish" }).waitFor();
});

test("a slider, a checkbox and a preset change the picture", async () => {
    await shows(10, 10, [51, 102, 0]);
    await page.getByRole("slider", { name: "Red" }).fill("0.6");
    await shows(10, 10, [153, 102, 0]);
    await page.getByRole("switch", { name: "Blue" }).check();
    await shows(10, 10, [153, 102, 255]);
    await page.getByRole("button", { name: "Dusk" }).click();
    await shows(10, 10, [204, 51, 255]);
    await page.getByRole("button", { name: "Dusk", pressed: true }).waitFor();
});

test("a click drops food where it points, and a drag drops none", async () => {
    display.xdotool(
        "mousemove",
        240,
        150,
        "mousedown",
        1,
        "mousemove",
        280,
        150,
        "mouseup",
        1,
        "mousemove",
        80,
        50,
        "click",
        1,
    );
    await shows(80, 50, WHITE);
    await until("the count", () => client.value("Crumbs") === "1");
    assert.deepEqual(display.pixels(280, 150), [204, 51, 255]);
});

test("a broken shader is reported while the last good one runs, and a mended one keeps the state", async () => {
    const shader = path.join(folder, "paint.wgsl");
    edit(shader, "Params.red", "Params.rde");
    await page
        .getByRole("alert")
        .filter({ hasText: /still running.*paint\.wgsl:8:25: error/s })
        .waitFor();
    assert.match(run.stderr, /paint\.wgsl:8:25: error/);
    await page.getByRole("slider", { name: "Green" }).fill("0.8");
    await shows(10, 10, [204, 204, 255]);
    edit(shader, "Params.rde", "1.0 - Params.red");
    await shows(10, 10, [51, 204, 255]);
    await page.getByRole("alert").waitFor({ state: "hidden" });
    assert.deepEqual(display.pixels(80, 50), WHITE);
});

test("dragging in an extra canvas turns its camera, and H turns it back", async () => {
    const leftBall = (channel) =>
        until("the ball", () =>
            display.pixels(SIDE.x + 44, SIDE.y + 60).every((value, i) => value > 90 === (i === channel)),
        );
    await leftBall(0);
    // Half a turn is 314 pixels.
    display.xdotool(
        "mousemove",
        SIDE.x + 5,
        SIDE.y + 5,
        "mousedown",
        1,
        "mousemove",
        SIDE.x + 319,
        SIDE.y + 5,
        "mouseup",
        1,
    );
    await leftBall(2);
    display.xdotool("mousemove", 600, 800, "windowfocus", mainWindow, "key", "h");
    await leftBall(0);
});

test("keys pause and step, and a screenshot has exactly the windows' colours", async () => {
    display.xdotool("key", "space");
    await until("the pause", () => simulation().paused);
    const { step } = simulation();
    display.xdotool("key", "period", "period", "s");
    await until("two steps", () => simulation().step === step + 2);
    await until("the screenshot", () => run.stderr.includes("dish-side-001.png"));
    for (const [name, { x, y }] of [
        ["dish-001.png", { x: 0, y: 0 }],
        ["dish-side-001.png", SIDE],
    ]) {
        const { width, height, data } = PNG.sync.read(fs.readFileSync(path.join(folder, name)));
        const shown = Array.from({ length: height }, (_, row) => display.pixels(x, y + row, width)).flat();
        assert.ok(Buffer.from(shown).equals(data.filter((_, i) => i % 4 !== 3)), name);
    }
    display.xdotool("key", "space");
});

test("resizing and hiding change the picture and not the results", async () => {
    for (let i = 1; i <= 12; i++) {
        display.xdotool("windowsize", mainWindow, 1 + ((i * 397) % 700), 1 + ((i * 151) % 450) * (i % 3));
    }
    display.xdotool("windowsize", mainWindow, 800, 400);
    await shows(790, 390, [51, 204, 255]);
    await shows(200, 100, WHITE);
    display.xdotool("windowunmap", "--sync", mainWindow);
    const { step } = simulation();
    await until("steps while hidden", () => simulation().step > step + 10);
    await client.send("pause");
    display.xdotool("windowmap", "--sync", mainWindow, "windowmove", mainWindow, 0, 0, "windowfocus", mainWindow);
    await shows(200, 100, WHITE);
    await until(
        "every step to be counted",
        () => simulation().paused && client.value("Steps") === String(simulation().step),
    );
    assert.equal(client.value("Crumbs"), "1");
});

test("Shift+R resets, Q ends the run, and the panel says so", async () => {
    display.xdotool("key", "shift+r");
    await until("the defaults", () => client.value("Red") === 0.2 && client.value("Crumbs") === "0");
    display.xdotool("key", "q");
    assert.equal(await run.ended, 0, run.stderr);
    await page.getByRole("status").filter({ hasText: "has stopped" }).waitFor();
});
