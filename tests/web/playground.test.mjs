// Running and editing a simulation in the playground.
import assert from "node:assert/strict";
import { test } from "node:test";
import { counter } from "../cli/support.mjs";
import {
    click, copied, filesBecome, giveName, home, linkTo, open, openSavedCounter, reload, rewrite, savedNamesBecome,
    setsTotal, textBecomes, textOf, totalBecomes,
} from "./playground.mjs";
import { newPage, stepsPass } from "./support.mjs";

test("an edit takes over without a restart, an error is marked on its line, and both survive a reload", async (t) => {
    const page = await open(t, await linkTo(counter));
    await stepsPass(page, 5);
    await click(page, "Pause");
    await page.getByRole("button", { name: "Resume" }).waitFor();
    const steps = Number(/step (\d+)/.exec(await page.locator(".clock").textContent())[1]);

    await rewrite(page, "add.wgsl", setsTotal("/* 😀 */ nothing"));
    assert.equal(await page.locator(".cm-lintRange-error").textContent(), "nothing");
    await page.getByText("The last good one is still running").waitFor();
    await click(page, "schema.ts");
    await page.locator(".problems li button").click();
    await page.keyboard.press("Shift+End");
    await page.keyboard.insertText("-f32(Result.frames);");
    await page.locator(".problem").waitFor({ state: "hidden" });
    await click(page, "Step");
    await totalBecomes(page, `-${steps}.00`);

    await reload(page);
    await page.locator(".cm-line").first().waitFor();
    assert.equal(await textOf(page), setsTotal("/* 😀 */ -f32(Result.frames)"));
    const colours = await page
        .locator(".cm-line span")
        .evaluateAll((spans) => spans.map((span) => globalThis.getComputedStyle(span).color));
    assert.ok(new Set(colours).size >= 5, "WGSL is highlighted");
});

test("running out of memory is told, and the next edit runs", async (t) => {
    // Each of 200 shaders gets its own copy of a table that is as long as a file may be.
    const ids = Array.from({ length: 200 }, (_, i) => `s${i}`);
    const greedy = {
        ...Object.fromEntries(ids.map((id) => [`${id}.wgsl`, '#include "table.wgsl"\n@compute @workgroup_size(1) fn main() {}'])),
        "table.wgsl": `const TABLE = array(${"1,".repeat(120_000)});`,
        "schema.ts": `const schema = { shaders: ${JSON.stringify(ids.map((id) => ({ id, threads: 1 })))} };`,
    };
    const page = await open(t, await linkTo({ ...greedy, "add.wgsl": setsTotal("3.0") }));
    await page.locator(".problems").getByText("out of memory").waitFor();
    await rewrite(page, "schema.ts", counter["schema.ts"]);
    await totalBecomes(page, "3.00");
});

test("without WebGPU, code is still checked and skeletons still made", async (t) => {
    const page = await newPage(t, home);
    await page.addInitScript(() => delete Navigator.prototype.gpu);
    await page.goto(`${home}#/${await linkTo({ "schema.ts": counter["schema.ts"] })}`);
    await page.getByText("has no WebGPU").waitFor();
    await page.locator(".problems").getByText("add.wgsl").first().waitFor();
    assert.doesNotMatch(await page.locator(".problems").textContent(), /orrery/);
    assert.doesNotMatch(await copied(page, "Copy for a model"), /orrery skeleton/);
    await page.locator(".problems").getByRole("button", { name: "Update skeletons", exact: true }).click();
    await click(page, "Code");
    await click(page, "add.wgsl");
    assert.match(await textOf(page), /fn main/);
    await page.locator(".problems").waitFor({ state: "hidden" });
});

test("Update skeletons finds nothing to do in an example, and saves no copy", async (t) => {
    const page = await newPage(t, home);
    await page.addInitScript(() => delete Navigator.prototype.gpu);
    // The first declares only some of what its shaders bind.
    for (const name of ["mesh-deformer", "lorenz"]) {
        await page.goto(`${home}#/example/${name}`);
        await page.getByRole("button", { name: "About", pressed: true }).waitFor();
        await click(page, "Code");
        await click(page, "Update skeletons");
        await page.getByText("already fit the schema").waitFor();
    }
    await savedNamesBecome(page, []);
});

test("Ctrl+Enter on broken code says so, and restarts nothing later", async (t) => {
    const page = await openSavedCounter(t);
    await stepsPass(page, 3);
    await click(page, "Pause");
    await page.getByRole("button", { name: "Resume" }).waitFor();
    const clock = await page.locator(".clock").textContent();
    await rewrite(page, "add.wgsl", setsTotal("nothing"));
    await page.keyboard.press("ControlOrMeta+Enter");
    await page.getByText("cannot run from the start").waitFor();
    await page.locator(".problem").waitFor();
    await rewrite(page, "add.wgsl", setsTotal("f32(Result.frames)"));
    await page.locator(".problem").waitFor({ state: "hidden" });
    await click(page, "Step");
    await totalBecomes(page, `${/step (\d+)/.exec(clock)[1]}.00`);
    assert.ok(await page.getByRole("button", { name: "Resume" }).isVisible());
});

test("a file can be renamed, but not over another, and a missing schema is an error", async (t) => {
    const page = await open(t, await linkTo({ "schema.ts": counter["schema.ts"], "sum.wgsl": setsTotal("8.0") }));
    await click(page, "Code");
    await click(page, "sum.wgsl");
    await click(page, "Rename");
    await giveName(page, "schema.ts");
    await page.getByText("already a file schema.ts").waitFor();
    await giveName(page, "add.wgsl");
    await filesBecome(page, ["schema.ts", "add.wgsl"]);
    await totalBecomes(page, "8.00");

    await click(page, "schema.ts");
    await click(page, "Delete");
    await page.locator(".problems").getByText("schema.ts").first().waitFor();
    await click(page, "Undo");
    await page.locator(".problems").waitFor({ state: "hidden" });
    await textBecomes(page, "schema.ts", counter["schema.ts"]);
});
