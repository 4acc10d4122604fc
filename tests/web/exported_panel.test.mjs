// An exported page's panel, from disk and in the iframe that the manual gives.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { serveFolder } from "../../bench/harness/chromium.ts";
import { folderWith, orrery, root } from "../cli/support.mjs";
import { decodePng, eventually, labelOf, newPage, saved, stepsPass } from "./support.mjs";

const manual = fs.readFileSync(path.join(root, "docs/browser.md"), "utf8");
const folder = folderWith({
    "lesson.html": `<meta name="viewport" content="width=device-width">${/<iframe.*<\/iframe>/s.exec(manual)[0]}`,
    "bare.html": '<iframe src="site/index.html" width="800" height="500" sandbox="allow-scripts"></iframe>',
});
const file = path.join(folder, "site/index.html");
const EXPORTERS = "--preset Moon --seed 3 --set GAIN=2 --set Params.level=10 --set camera.pose=40,10,9,0,0,0";
const exportWith = (options) =>
    orrery(0, "export", path.join(root, "tests/live/wave"), "--out", path.dirname(file), ...options.split(" "));
exportWith(EXPORTERS);

const button = (page, name) => page.getByRole("button", { name, exact: true });
const mixes = (page, text) => eventually(async () => assert.equal(await labelOf(page, "Mix").textContent(), text));

async function type(page, name, text) {
    await page.getByLabel(`${name}, as a number`).fill(text);
    await page.getByLabel(`${name}, as a number`).press("Enter");
}

async function copiedOptions(page, frame = page) {
    await button(frame, "Copy as --set").click();
    await button(frame, "Copied").waitFor();
    return page.evaluate("navigator.clipboard.readText()");
}

async function openFile(t, options) {
    const page = await newPage(t, pathToFileURL(file).href, options);
    await page.goto(pathToFileURL(file).href);
    return page;
}

test("a reload keeps the screen, Reset all gives the exporter's, and a new export starts afresh", async (t) => {
    const page = await openFile(t);
    await mixes(page, "3021.62");
    await page.getByRole("application").press("ArrowLeft");
    await type(page, "Gravity", "2");
    await mixes(page, "3022.00");
    const options = await copiedOptions(page);
    assert.doesNotMatch(options, /Moon|pose=40,/);
    await type(page, "Level", "11");
    await mixes(page, "3024.00");
    await page.reload();
    await mixes(page, "3024.00");
    assert.equal(await copiedOptions(page), options.replace("level=10", "level=11"));
    await button(page, "Reset all").click();
    await mixes(page, "3021.62");
    assert.equal(await copiedOptions(page), EXPORTERS);

    exportWith("--set level=50");
    t.after(() => exportWith(EXPORTERS));
    await page.reload();
    await mixes(page, "59.81");
});

test("a failed run takes another value, and a paused restart shows a picture", async (t) => {
    const page = await openFile(t);
    await stepsPass(page);
    await type(page, "Gravity", "29");
    const problem = page.getByRole("alert").filter({ hasText: "has stopped" });
    await problem.waitFor();
    await button(page, "Save a PNG").click();
    await page.getByText("no picture to save").waitFor();
    await type(page, "Gravity", "3");
    await button(page, "Restart").click();
    await problem.waitFor({ state: "hidden" });
    await mixes(page, "3023.00");

    await button(page, "Pause").click();
    await button(page, "Resume").waitFor();
    await button(page, "Moon").click();
    await mixes(page, "3021.62");
    await page.getByText(/step 1$/).waitFor();
    const { data } = decodePng((await saved(page, "Save a PNG"))[1]);
    assert.ok(data.filter((red, at) => at % 4 === 0 && red > 100).length > 500);
    assert.match(String((await saved(page, "as CSV"))[1]), /^time,Readback.wave\n0.01666\d+,0\n$/);
});

test("in the manual's iframe on a phone, the panel is on screen, plots and copies", async (t) => {
    const home = await serveFolder(folder);
    const page = await newPage(t, home, { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
    await page.goto(`${home}lesson.html`);
    const frame = page.frameLocator("iframe");
    const { x, y, width } = await frame.getByRole("slider", { name: "Level" }).boundingBox();
    assert.ok(x > 0 && x + width < 390 && y < 844);
    await frame.getByLabel("Value to plot").fill("Readback.flat");
    await button(frame, "Plot").click();
    await frame.locator("figure", { hasText: "Readback.flat" }).waitFor();
    assert.equal(await copiedOptions(page, frame), EXPORTERS);
});

test("an iframe that is refused the clipboard still copies", async (t) => {
    const home = await serveFolder(folder);
    const page = await newPage(t, home);
    await page.goto(`${home}bare.html`);
    const frame = page.frameLocator("iframe");
    await type(frame, "Level", "11");
    await mixes(frame, "3023.62");
    assert.equal(await copiedOptions(page, frame), EXPORTERS.replace("level=10", "level=11"));
});

test("a page says that it is loading until it has a picture", async (t) => {
    const page = await newPage(t, pathToFileURL(file).href);
    await page.addInitScript(() => (navigator.gpu.requestAdapter = () => new Promise(() => {})));
    await page.goto(pathToFileURL(file).href);
    await page.locator(".orrery-stage").getByText("Loading…").waitFor();
    assert.match(fs.readFileSync(file, "utf8"), /Loading…<\/p>\n<script/);
});
