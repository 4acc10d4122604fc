// The playground's Ask a model, from the request to the running simulation.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { counter, folderWith, orrery, orreryJson } from "../cli/support.mjs";
import {
    block, click, copied, open, openSavedCounter, paste, reload, reply, savedNamesBecome, setsTotal, textBecomes, textOf,
    totalBecomes, withSlider,
} from "./playground.mjs";
import { saved, stepsPass } from "./support.mjs";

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

    const pasteShader = (code) =>
        paste(page, page.getByLabel("with the shaders"), `Here it is.\n\`\`\`wgsl\n${code}\`\`\`\n`);
    await pasteShader(setsTotal("params.rat"));
    assert.match(await copied(page, "Copy for a model"), /add\.wgsl:3:\d+: error: .*`rat`[^]*\^[^]*`rate`/);
    await pasteShader(setsTotal("6.5 * params.rate"));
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
