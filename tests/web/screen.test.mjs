// Share, Download and a reload of the playground carry what is on screen, and what it shows is never stale.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { screenToLink } from "../../web/playground/link.ts";
import { build, counter, folderWith, spawn } from "../cli/support.mjs";
import {
    click, copied, home, linkTo, open, reload, rewrite, savedNamesBecome, setsTotal, textBecomes, totalBecomes,
    withSlider,
} from "./playground.mjs";
import { eventually, newPage, saved } from "./support.mjs";

/** Each digit of its total comes from another part of the state. */
const digits = {
    "schema.ts": `const SIZE = 1;\n${withSlider["schema.ts"]}`
        .replace("time: 0", "time: 0, base: 0")
        .replace("uis:", `presets: { "It's dusk": { base: 3, rate: 2 } }, camera: { distance: 5 }, uis:`),
    "add.wgsl": setsTotal("1000.0 * SIZE + 100.0 * f32(orrery.seed) + 10.0 * params.base + params.rate"),
};

const linkWith = async (screen, files) => (await linkTo(files)).replace("link/", `link/${screenToLink(screen)}/`);

test("the values, preset, seed, constants and camera go through a reload, a link, a download and the gallery", async (t) => {
    const page = await open(t, await linkWith({ preset: null, seed: 5, constants: ["SIZE=7"], settings: [] }, digits));
    await totalBecomes(page, "7501.00");
    await click(page, "It's dusk");
    await totalBecomes(page, "7532.00");
    await page.getByRole("slider", { name: "Rate" }).fill("9");
    await page.locator(".orrery-stage canvas").press("ArrowLeft");
    await totalBecomes(page, "7539.00");
    const options = await eventually(async () => {
        const text = await copied(page, "Copy as --set");
        assert.match(text, /camera\.pose/);
        return text;
    });
    const assertShown = async (tab) => {
        await totalBecomes(tab, "7539.00");
        assert.equal(await copied(tab, "Copy as --set"), options);
    };
    await page.reload();
    await assertShown(page);

    const entries = Object.entries(unzipSync((await saved(page, "Download"))[1]));
    const folder = folderWith(Object.fromEntries(entries.map(([file, bytes]) => [path.basename(file), bytes])));
    const env = { ...process.env, PATH: `${build}${path.delimiter}${process.env.PATH}` };
    const { stdout } = spawn(0, "sh", [path.join(folder, "run-as-shown.sh"), "--frames=2", "--json"], { env });
    assert.equal(JSON.parse(stdout).readback.Readback.total, 7539);

    await click(page, "Share");
    const link = await copied(page, "Copy the link");
    await click(page, "Close");
    // Looking and sliding have saved no copy.
    await savedNamesBecome(page, []);
    const theirs = await newPage(t, home);
    await theirs.goto(link);
    await assertShown(theirs);

    await rewrite(theirs, "add.wgsl", `${digits["add.wgsl"]}// mine`);
    await theirs.waitForURL(/#\/saved\//);
    await savedNamesBecome(theirs, ["Counter"]);
    await theirs.getByRole("link", { name: "Counter" }).click();
    await assertShown(theirs);
    await click(theirs, "Reset all");
    await totalBecomes(theirs, "7001.00");
    await reload(theirs);
    await totalBecomes(theirs, "7001.00");
});

test("a link opens without the values that its schema lacks, and not at all if they are damaged", async (t) => {
    const screen = { preset: "Gone", seed: 0, constants: ["GONE=2"], settings: ["Params.gone=1", "Params.rate=4"] };
    const page = await open(t, await linkWith(screen, digits));
    await totalBecomes(page, "1004.00");
    await page.goto(`${home}#/${await linkWith({ ...screen, settings: 7 }, digits)}`);
    await page.getByText("damaged").waitFor();
});

test("an edited or replaced table takes effect", async (t) => {
    const schema = counter["schema.ts"]
        .replace("resources: {", '$& Rain: { type: "storage", format: "f32", count: 2, data: "rain.csv" },')
        .replace("bindings: [", '$&{ resource: "Rain" }, ');
    const files = { "schema.ts": schema, "add.wgsl": setsTotal("Rain[0] + Rain[1]"), "rain.csv": "1\n2\n" };
    const page = await open(t, await linkTo(files));
    await totalBecomes(page, "3.00");
    await rewrite(page, "rain.csv", "10\n20\n");
    await totalBecomes(page, "30.00");
    const table = { name: "rain.csv", mimeType: "text/csv", buffer: Buffer.from("\ufeff4\r\n5\r\n", "utf16le") };
    await page.getByLabel("Add files").setInputFiles(table);
    await totalBecomes(page, "9.00");
    await textBecomes(page, "rain.csv", "4\n5\n");
});

test("the error of a run that a slider stopped goes with Reset all", async (t) => {
    const schema = withSlider["schema.ts"].replace("execute(add);", "if (state.rate > 5) { state.nothing.x = 1; } $&");
    const page = await open(t, await linkTo({ "schema.ts": schema, "add.wgsl": setsTotal("params.rate") }));
    await totalBecomes(page, "1.00");
    await page.getByRole("slider", { name: "Rate" }).fill("9");
    await page.locator(".problems").waitFor();
    await click(page, "Reset all");
    await page.locator(".problems").waitFor({ state: "hidden" });
    await totalBecomes(page, "1.00");
});
