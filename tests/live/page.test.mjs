// The page of `orrery serve` in Chromium, on a phone's screen.
import assert from "node:assert/strict";
import path from "node:path";
import { after, before, test } from "node:test";
import { Client, copyOf, edit, PATIENCE, Run, until } from "./client.ts";
import { launchBrowser } from "./desktop.ts";

const folder = copyOf();
const run = new Run(["serve", folder]);
const complaints = [];
let browser, page, client;

before(async () => {
    browser = await launchBrowser();
    page = await browser.newPage({
        viewport: { width: 360, height: 740 },
        hasTouch: true,
        permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => complaints.push(error));
    page.on("console", (message) => complaints.push(message.text()));
    client = await Client.connect(await run.url());
    await page.goto((await run.url()).href);
});

after(async () => {
    await browser?.close();
    await run.stop();
});

const picture = (index) => page.getByRole("application").nth(index);
const pixel = (index, x, y) =>
    picture(index).evaluate(
        (canvas, at) => [
            ...canvas
                .getContext("2d")
                .getImageData(...at, 1, 1)
                .data.slice(0, 3),
        ],
        [x, y],
    );
// JPEG rounds.
const shows = (x, y, color) =>
    until(`${color} at ${x}, ${y}`, async () =>
        (await pixel(0, x, y)).every((value, i) => Math.abs(value - color[i]) < 5),
    );
const button = (name) => page.getByRole("button", { name, exact: true });

test("it fits the width, and the schema's markup stays text", async () => {
    await page.getByText("<b>Markup</b> is only text").waitFor();
    await button("Green <i>tea</i>").waitFor();
    assert.equal(await page.locator("b, i").count(), 0);
    for (const part of ["html", ".orrery-panel"]) {
        assert.equal(await page.locator(part).evaluate((box) => box.scrollWidth - box.clientWidth), 0, part);
    }
});

test("Tab reaches every control, and keys work them", async () => {
    await shows(10, 10, [51, 102, 0]);
    const reached = new Set();
    for (let i = 0; i < 40; i++) {
        await page.keyboard.press("Tab");
        reached.add(
            await page.evaluate(
                "document.activeElement.ariaLabel ?? (document.activeElement.labels?.[0] ?? document.activeElement).textContent",
            ),
        );
    }
    for (const name of [
        "Pause",
        "Pace",
        "Dusk",
        "Red",
        "Green, as a number",
        "Blue",
        "Shape",
        "Crumb in the corner",
        "Plot Steps",
        "Value to plot",
        "Reset all",
    ]) {
        assert.ok(reached.has(name), name);
    }
    await page.getByRole("slider", { name: "Red" }).press("End");
    await page.getByRole("textbox", { name: "Green, as a number" }).fill("0,2");
    await page.keyboard.press("Enter");
    await shows(10, 10, [255, 51, 0]);
    await page.getByRole("combobox", { name: "Shape" }).press("ArrowDown");
    await until("the option's value", () => client.value("Shape") === 7);
    await button("Crumb in the corner").press("Enter");
    await shows(288, 20, [255, 255, 255]);
    await picture(0).press("Space");
    await button("Resume").press("Space");
    await button("Pause").waitFor();
});

test("a tap drops food where it lands", async () => {
    const box = await picture(0).boundingBox();
    await page.touchscreen.tap(box.x + 0.25 * box.width, box.y + 0.75 * box.height);
    await shows(80, 150, [255, 255, 255]);
});

test("a drag turns the camera, and two fingers zoom", async () => {
    const box = await picture(1).boundingBox();
    const session = await page.context().newCDPSession(page);
    const gesture = async (from, to) => {
        for (const [type, places] of [
            ["touchStart", from],
            ["touchMove", to],
            ["touchEnd", []],
        ]) {
            await session.send("Input.dispatchTouchEvent", {
                type,
                touchPoints: places.map((x, id) => ({ x, y: box.y + 20, id })),
            });
        }
    };
    await until("the red ball", async () => (await pixel(1, 44, 60))[0] > 90);
    await gesture([20], [334]);
    await until("the blue ball", async () => (await pixel(1, 44, 60))[2] > 90);
    // Twice as far away, it lies half as far from the middle.
    await gesture([80, 280], [130, 230]);
    await until("the distant ball", async () => (await pixel(1, 62, 60))[2] > 90 && (await pixel(1, 40, 60))[2] < 40);
});

test("any readback value can be plotted", async () => {
    await page.getByRole("combobox", { name: "Value to plot" }).fill("Readback.squares[3]");
    await button("Plot").click();
    const figure = page.locator("figure", { hasText: "Readback.squares[3]" });
    await figure.locator("output", { hasText: /^9$/ }).waitFor();
    await figure.getByRole("button", { name: "Remove" }).click();
    await figure.waitFor({ state: "detached" });
});

test("copied values give the same settings, as options and as a preset", async () => {
    const copied = async (name) => {
        await button(name).click();
        await button(name).waitFor();
        return page.evaluate("navigator.clipboard.readText()");
    };
    const expected = { "Params.red": 1, "Params.green": 0.2, "Params.blue": 0, "Params.shape": 7 };
    const [options, preset] = [await copied("Copy as --set"), await copied("Copy as preset")];
    const other = copyOf();
    edit(path.join(other, "schema.ts"), "presets: {", `presets: { ${preset}`);
    for (const words of [options.split(" "), ["--preset", "My preset"]]) {
        const batch = new Run(["run", other, "--frames", "0", "--json", ...words]);
        assert.equal(await batch.ended, 0, batch.stderr);
        assert.partialDeepStrictEqual(JSON.parse(batch.stdout).parameters, expected);
    }
});

test("an extra canvas that is shown small keeps its text legible", async () => {
    const large = 'width: 800, height: 600, axes: ["HHH", "y"], camera: { orthographic: true,';
    edit(path.join(folder, "schema.ts"), "width: 160, height: 120, camera: {", large);
    await client.send("home");
    // The lowest thing in the picture is the axis's name. This gives its capitals' height in the page.
    const capitals = (canvas) => {
        const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const isLit = (row) => data.subarray(4 * width * row, 4 * width * (row + 1)).some((byte, at) => at % 4 === 1 && byte > 100);
        const rows = Array.from({ length: height }, (_, row) => isLit(height - 1 - row));
        const pixels = rows.indexOf(false, rows.indexOf(true)) - rows.indexOf(true);
        return height === 600 ? (pixels * canvas.clientHeight) / height : 0;
    };
    await until("legible text", async () => (await picture(1).evaluate(capitals)) >= 7.5);
    assert.ok((await picture(1).evaluate(capitals)) < 12);
});

test("the browser had no complaint", () => {
    assert.deepEqual(
        complaints.filter((text) => !/willReadFrequently/.test(text)),
        [],
    );
});
