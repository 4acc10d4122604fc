// A reply that is pasted into the playground replaces only what it should.
import assert from "node:assert/strict";
import { test } from "node:test";
import { counter } from "../cli/support.mjs";
import {
    block, click, copied, filesBecome, openSavedCounter, reply, rewrite, savedNamesBecome, setsTotal, textBecomes,
    totalBecomes, withSlider,
} from "./playground.mjs";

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
