// The playground's Ask a model.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { counter, folderWith, orrery, orreryJson } from "../cli/support.mjs";
import {
    click, copied, filesBecome, open, openSavedCounter, paste, reload, rewrite, savedNamesBecome, setsTotal, textBecomes,
    textOf, totalBecomes, withSlider,
} from "./playground.mjs";
import { saved, stepsPass } from "./support.mjs";

const block = (name, text) => `\`\`\`\n// ${name}\n${text}\`\`\`\n`;

/** Pastes a reply, and waits to be told what came of it. */
async function reply(page, text, outcome) {
    await click(page, "Ask a model");
    await paste(page, page.getByLabel("with the schema"), text);
    await page.locator(".outcome").getByText(outcome).waitFor();
}

test("the five steps, with an error handed back, end in a folder that runs natively", async (t) => {
    const page = await open(t, "");
    await page.getByRole("link", { name: "Start a simulation" }).click();
    await stepsPass(page);
    await page.getByLabel("Your idea").fill("a counter");
    await reload(page);
    const request = await copied(page, "Copy the rulebook");
    assert.ok(request.startsWith(orrery(0, "rulebook").stdout) && request.includes("a counter"));

    await paste(page, page.getByLabel("with the schema"), "I would rather not.");
    await page.getByText("no schema or shader").waitFor();
    await paste(
        page,
        page.getByLabel("with the schema"),
        `Certainly!\r\n\r\n\`\`\`ts\r\n${counter["schema.ts"]}\`\`\`\r\nEnjoy.`,
    );
    await page.getByText("Took schema.ts").waitFor();
    assert.ok((await copied(page, "Copy the skeletons")).includes(orrery(0, "skeleton", folderWith(counter)).stdout));

    const reply = (code) =>
        paste(page, page.getByLabel("with the shaders"), `Here it is.\n\`\`\`wgsl\n${code}\`\`\`\n`);
    await reply(setsTotal("params.rat"));
    assert.match(await copied(page, "Copy for a model"), /add\.wgsl:3:\d+: error: .*`rat`[^]*\^[^]*`rate`/);
    await reply(setsTotal("6.5 * params.rate"));
    await click(page, "Run from the start");
    await totalBecomes(page, "6.50");
    assert.ok(await page.locator(".problems").isHidden());

    const [name, zip] = await saved(page, "Download");
    const files = Object.entries(unzipSync(zip));
    assert.deepEqual([name, ...files.map(([file]) => file)], ["counter.zip", "counter/schema.ts", "counter/add.wgsl"]);
    const folder = folderWith(Object.fromEntries(files.map(([file, bytes]) => [path.basename(file), bytes])));
    assert.equal(orreryJson(0, "run", folder, "--frames=2").readback.Readback.total, 6.5);
});

test("a model can be asked for a change, and its reply can be undone after a reload", async (t) => {
    const page = await openSavedCounter(t, { "rain.csv": "millimetres\n4\n" });
    await click(page, "Ask a model");
    await page.getByLabel("Your idea").fill("add a slider");
    const request = await copied(page, "Copy the request");
    for (const part of [orrery(0, "rulebook").stdout, counter["schema.ts"], setsTotal("11.0"), "millimetres", "add a slider"]) {
        assert.ok(request.includes(part), part);
    }
    const address = page.url();
    await reply(page, block("schema.ts", withSlider["schema.ts"]) + block("add.wgsl", setsTotal("5.0")), "Took");
    await page.getByRole("slider", { name: "Rate" }).waitFor();
    await totalBecomes(page, "5.00");
    assert.equal(page.url(), address);

    await reload(page);
    await click(page, "Code");
    await page.locator(".cm-content").press("ControlOrMeta+z");
    assert.equal(await textOf(page), setsTotal("11.0"));
    await click(page, "History");
    await page.getByRole("listitem").filter({ hasText: "from a reply" }).getByRole("button").click();
    await textBecomes(page, "schema.ts", counter["schema.ts"]);
    await savedNamesBecome(page, ["Counter"]);
});

test("another simulation's schema replaces nothing, and takes along only the data that it names", async (t) => {
    const extras = { "README.md": "# Counter", "common.wgsl": "const A = 1;", "rain.csv": "4\n", "snow.csv": "5\n" };
    const page = await openSavedCounter(t, extras);
    const other = counter["schema.ts"]
        .replace("Counter", "Gauge")
        .replace("resources: {", 'resources: { Rain: { type: "storage", format: "f32", count: 1, data: "rain.csv" },');
    await reply(page, block("schema.ts", other), "“Counter” is still in the gallery");
    await filesBecome(page, ["schema.ts", "add.wgsl", "rain.csv"]);
    await totalBecomes(page, "0.00");

    // Neither does one that has the same name, if a new one was asked for, nor one that has errors.
    for (const [schema, prepare] of [
        [withSlider["schema.ts"], () => click(page, "Start a new one")],
        ['const schema = { name: "Broken", shaders: [{ id: nothing }] };\n', () => click(page, "Change this one")],
    ]) {
        await page.goBack();
        await totalBecomes(page, "11.00");
        await prepare();
        await reply(page, block("schema.ts", schema), "as a new simulation");
    }
    await page.goBack();
    await textBecomes(page, "schema.ts", counter["schema.ts"]);
    await savedNamesBecome(page, ["A new simulation", "Counter", "Counter (2)", "Gauge"]);
});

test("a change that was asked for, but has another name, is saved beside the first with its shaders", async (t) => {
    const page = await openSavedCounter(t, { "README.md": "# Counter" });
    await click(page, "Ask a model");
    await copied(page, "Copy the request");
    await reply(page, block("schema.ts", withSlider["schema.ts"].replace("Counter", "Dial")), "as a new simulation");
    await totalBecomes(page, "11.00");
    await filesBecome(page, ["schema.ts", "add.wgsl"]);
    await savedNamesBecome(page, ["Counter", "Dial"]);
});

test("a fragment, a stray shader and a cut-off reply change nothing that they should not", async (t) => {
    const page = await openSavedCounter(t);
    await reply(page, block("add.wgsl", "Result.total = 1.0;\n"), "add.wgsl");
    await reply(page, block("spin.wgsl", setsTotal("2.0")), "spin.wgsl");
    assert.doesNotMatch(await page.locator(".outcome").textContent(), /Took/);
    await filesBecome(page, ["schema.ts", "add.wgsl"]);
    await textBecomes(page, "add.wgsl", setsTotal("11.0"));

    await reply(page, `${block("add.wgsl", setsTotal("3.0"))}\`\`\`ts\nconst schema = {`, "cut off");
    await totalBecomes(page, "3.00");
    await rewrite(page, "add.wgsl", setsTotal("4.0"));
    await click(page, "Ask a model");
    // This paste replaces no selection, and is a phone keyboard's.
    await page.getByLabel("with the schema").press("ControlOrMeta+End");
    await page.keyboard.insertText(block("schema.ts", withSlider["schema.ts"]));
    await page.getByText("Took schema.ts.").waitFor();
    await textBecomes(page, "add.wgsl", setsTotal("4.0"));
});
